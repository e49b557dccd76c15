// A key's overrides of one control, and the dialogs that change them.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Control, Override } from "../../../client";
import { api } from "../../api";
import { Differences } from "../changes/differences";
import { controlFacts, layers, overrideFacts } from "../changes/facts";
import { storedControl } from "../controls/dialogs";
import { Summary } from "../controls/summary";
import { type Attempt, Caution, Dialog } from "../dialog";
import { ChangeButton } from "../parts";
import { ending, overrideInWords } from "../sentence";
import { read, readExisting, requireConsent, type Stored, type Subject, useStored } from "../stored";
import { draftOf, OverrideForm, overrideOf, withTheirs } from "./override-form";

type Layer = "temporary" | "standing";

interface About {
  of: string;
  name: string;
  control: Control;
  first: Stored<Override>;
}

export function storedOverride(key: string, name: string): Subject<Override> {
  return {
    noun: "override",
    get: (init) => api.controls.getOverrideRaw({ key, name }, init),
    facts: overrideFacts,
    events: { key, control: name, type: ["override"] },
  };
}

export function OverrideLayers({ top, control }: { top: Override; control: Control | undefined }): VNode {
  return (
    <div class="layers">
      <p>
        {top.until ? "Temporary override" : "Override"}: {overrideInWords(top, control)}, {ending(top)}.
      </p>
      {top.standing && (
        <p class="beneath">Standing override beneath it: {overrideInWords(top.standing, control)}, with no end.</p>
      )}
    </div>
  );
}

export function OverrideButtons({ of, name, top }: { of: string; name: string; top: Override | undefined }): VNode {
  const { temporary, standing } = layers(top);
  const button = (label: string, reader: typeof read, dialog: (about: About) => VNode): VNode => {
    const prepare = async (init: RequestInit): Promise<VNode> => {
      const { value: control = {} } = await readExisting(storedControl(name), init);
      return dialog({ of, name, control, first: await reader(storedOverride(of, name), init) });
    };
    return <ChangeButton label={label} subject={name} needs="operator" prepare={prepare} />;
  };
  const edit = (label: string, layer?: Layer): VNode =>
    button(label, read, (about) => <EditOverride {...about} layer={layer} />);
  const remove = (label: string, onlyTemporary: boolean): VNode =>
    button(label, readExisting, (about) => <RemoveOverride {...about} onlyTemporary={onlyTemporary} />);
  const hasBoth = temporary && standing;
  return (
    <>
      {top ? edit("Change override", temporary ? "temporary" : "standing") : edit("Override")}
      {hasBoth && edit("Change standing override", "standing")}
      {temporary && remove(hasBoth ? "Remove temporary override" : "Remove override", true)}
      {standing && remove(hasBoth ? "Remove both overrides" : "Remove override", false)}
    </>
  );
}

/** The form starts from `layer`, or else empty. */
function EditOverride({ of: key, name, first, ...opened }: About & { layer?: Layer }): VNode {
  const [stored, guard] = useStored(storedOverride(key, name), first, false);
  const [control, setControl] = useState(opened.control);
  const [layer, setLayer] = useState(opened.layer);
  const own = layer && layers(stored)[layer];
  const [draft, setDraft] = useState(draftOf(own));
  const act = async (attempt: Attempt): Promise<string> => {
    // The figures mean something only in the control's currency and period.
    const { value: present = {} } = await readExisting(storedControl(name), attempt.init);
    if (present.version !== control.version) {
      setControl(present);
      throw controlChanged(control, present);
    }
    const overrideRequest = overrideOf(draft, own, control);
    const target = overrideRequest.until ? "temporary" : "standing";
    if (target !== layer) confirmOtherLayer(attempt, target, layers(stored)[target], own, control);
    const adopt = (theirs: Override | undefined): void => {
      const from = layer ?? target;
      setLayer(from);
      setDraft((mine) => withTheirs(own, mine, layers(theirs)[from]));
    };
    await guard(
      attempt,
      (condition) => api.controls.putOverride({ key, name, overrideRequest, ...condition }, attempt.init),
      adopt,
    );
    return `The key has its own limits in ${name}.`;
  };
  return (
    <Dialog title={`Override ${name}`} confirm="Save" act={act}>
      <div class="quote summary">
        <Summary control={control} />
        {stored && <OverrideLayers top={stored} control={control} />}
      </div>
      <p>
        Give <bdi class="named">{key}</bdi> limits of its own. An empty field leaves the limit that would apply without
        it.
        {stored && " An override with an end lies on top of the one without, which then returns."}
      </p>
      <OverrideForm control={control} draft={draft} onDraft={setDraft} />
    </Dialog>
  );
}

function controlChanged(before: Control, after: Control): Caution {
  return new Caution(
    "control",
    "I have read their change",
    <>
      <p>Someone else changed the control while you had this open, so nothing was done. Check your figures.</p>
      <Differences before={controlFacts(before)} after={controlFacts(after)} />
    </>,
  );
}

/** Adding or clearing the end stores the other sort of override, and leaves the one that the form started from. */
function confirmOtherLayer(
  attempt: Attempt,
  target: Layer,
  replaced: Override | undefined,
  left: Override | undefined,
  control: Control,
): void {
  const words = (own: Override): string => `${overrideInWords(own, control)}, ${ending(own)}`;
  const stays =
    target === "temporary" ? "standing override stays, and returns when this ends" : "temporary override stays on top";
  const text = [
    replaced && `This replaces the key’s ${target} override: ${words(replaced)}.`,
    left && `The key’s ${stays}: ${words(left)}. If it should not, remove it first.`,
  ].filter(Boolean);
  if (text.length > 0) requireConsent(attempt, "Save it so", text.join(" "));
}

function RemoveOverride({ of: key, name, control, first, onlyTemporary }: About & { onlyTemporary: boolean }): VNode {
  const [stored, guard] = useStored(storedOverride(key, name), first, true);
  const keepsStanding = onlyTemporary && layers(stored).standing;
  const which = keepsStanding ? "temporary override" : "override";
  const act = async (attempt: Attempt): Promise<string> => {
    await guard(attempt, ({ ifMatch }) =>
      api.controls.deleteOverride({ key, name, ifMatch, temporary: onlyTemporary || undefined }, attempt.init),
    );
    return `The ${which} is removed.`;
  };
  return (
    <Dialog title={`Remove the ${which}?`} confirm="Remove" act={act}>
      <div class="quote">{stored && <OverrideLayers top={stored} control={control} />}</div>
      <p>
        <bdi class="named">{key}</bdi> will have{" "}
        {keepsStanding ? "its standing override" : `the usual limits of ${name}`} again.
      </p>
    </Dialog>
  );
}
