// What the live page's panels share.
import type { VNode } from "preact";
import { grouped } from "../format";
import { failures, type Panel } from "./state";

export function cardClass(panel: Panel): string {
  return failures.value[panel] ? "card stale" : "card";
}

export function PanelFailure({ panel }: { panel: Panel }): VNode {
  return (
    <p id={`${panel}-failure`} class="failure" role="status">
      {failures.value[panel] || null}
    </p>
  );
}

/** Places after the second are small, but all there. `style` is for the box, which may widen to hold it on one line. */
export function figure(digits: string | undefined): { text: VNode; style: Record<string, number> } {
  const [, large = "–", small = ""] = /^([^.]+(?:\...)?)(.*)$/.exec(grouped(digits ?? "")) ?? [];
  const text = (
    <>
      {large}
      <small>{small}</small>
    </>
  );
  return { text, style: { "--length": large.length + small.length * 0.6 } };
}
