description: One page of the feed.
type: object
required: [events, next, more]
properties:
  events:
    description: In the order that was asked for. It may be short or empty though more follow.
    type: array
    maxItems: 1000
    items:
      $ref: FeedEvent.yaml
  next:
    $ref: EventCursor.yaml
    description: Send it as `after` to go on, now or later.
  more:
    description: False once you have reached the end for now.
    type: boolean
    examples: [false]
  missed:
    description: |
      Events after your cursor are no longer kept, or on the last page of `order=newest`, some older ones. Together
      with `rewound`, the storage does not know your cursor, and this page starts from the oldest event. Absent otherwise.
    type: boolean
    examples: [true]
  rewound:
    $ref: EventCursor.yaml
    description: |
      The storage has gone back, as after restoring an older backup. The events that you got after this cursor are no
      longer part of the history, and this page goes on from there.
