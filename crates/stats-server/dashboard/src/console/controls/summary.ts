// What a control says, for the list and for every dialog about it.
import { part } from "../parts";
import { conditions, sentence } from "../sentence";
import type { Control } from "../wire";

export function summary(control: Control): HTMLElement {
  return part(
    "div",
    "summary",
    part("p", "sentence", sentence(control)),
    part("p", "muted", conditions(control).join(" ")),
    control.state === "counting" && part("p", "quote", stillCounting(control)),
  );
}

function stillCounting({ progress }: Control): string {
  const meanwhile = "Until then its earlier version applies, if it has one.";
  return `Not in force yet: counting past payments, ${progress ?? "0"}% done. ${meanwhile}`;
}
