// What a control says, for the lists and for every dialog about it.
import type { VNode } from "preact";
import type { Control } from "../../../client";
import { Meter } from "../parts";
import { conditions, sentence } from "../sentence";

export function Summary({ control }: { control: Control }): VNode {
  const progress = control.progress ?? 0;
  return (
    <div class="summary">
      <p class="sentence">{sentence(control)}</p>
      <p class="muted">{conditions(control).join(" ") || null}</p>
      {control.state === "counting" && (
        <div class="quote usage">
          <p>
            Not in force yet: counting past payments, {progress}% done. Until then its earlier version applies, if it
            has one.
          </p>
          <Meter used={progress} whole={100} />
        </div>
      )}
    </div>
  );
}
