// Says whether the figures are live, and what to do if there is nothing to see.
import { byId, setText } from "./dom";
import { type Selection, select } from "./selection";

const LABELS = {
  connecting: "Connecting",
  live: "Live",
  disconnected: "Disconnected",
  locked: "Needs a token",
  refused: "Refused",
};

export interface Action {
  label: string;
  changes: Partial<Selection>;
}

export function announce(state: keyof typeof LABELS, text = "", action?: Action): void {
  document.body.dataset.state = state;
  setText(byId("status"), LABELS[state]);
  byId("notice").hidden = text === "";
  setText(byId("notice-text"), text);
  byId("sign-in").hidden = state !== "locked";
  const button = byId("notice-action");
  button.hidden = !action;
  setText(button, action?.label ?? "");
  button.onclick = () => select(action?.changes ?? {});
}
