// The pieces that every page has.
import type { VNode } from "preact";
import type { Action } from "./connection";

export function ActionButton({ action }: { action: Action | undefined }): VNode | null {
  if (!action) return null;
  return (
    <button type="button" onClick={action.act}>
      {action.label}
    </button>
  );
}

/** Has `act` take the place of following a link, unless the user asks for a new tab or window. */
export function onPlainClick(act: () => void): (event: MouseEvent) => void {
  return (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    act();
  };
}
