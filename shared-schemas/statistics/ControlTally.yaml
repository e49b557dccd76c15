description: The decisions that one control has seen. A decision counts once, even if it has several keys of the control's kind.
type: object
required: [name, mode, applied, exceeded, since]
properties:
  name:
    $ref: ControlName.yaml
  mode:
    $ref: Mode.yaml
  applied:
    $ref: Count.yaml
    description: The decisions that the control applied to, allowed or denied.
  exceeded:
    $ref: Count.yaml
    description: Those of them that exceeded it, in either mode.
  since:
    $ref: Time.yaml
    description: When both figures started from zero, which they do whenever the control gets new counters.
