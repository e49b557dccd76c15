// Asks before a change, makes it, and shows why if it is refused.
import type { ErrorDetail } from "../../client";
import { needsToken, Refusal } from "../api";
import { element } from "../dom";
import { showFaults } from "./fields";
import { button, type Child, part } from "./parts";
import { Mistake } from "./typed";
import { plain } from "./words";

export interface Question {
  title: string;
  content: Child[];
  confirm: string;
  /** Something is lost for good, so the focus starts on Cancel. */
  isDestructive?: boolean;
  /** The dialog stays open if this throws or returns false. */
  act?(): Promise<unknown>;
}

/** Resolves once the dialog has closed, to whether the change was made. */
export function ask(signal: AbortSignal, { title, content, confirm, isDestructive, act }: Question): Promise<boolean> {
  const alert = Object.assign(part("p", "fault"), { role: "alert" });
  const cancel = button("Cancel", () => isBusy || dialog.close());
  const submit = part("button", isDestructive ? "primary danger" : "primary", confirm);
  const form = element(
    "form",
    element("h2", title),
    part("div", "content", ...content),
    part("div", "ending", alert, part("div", "actions", cancel, submit)),
  );
  const dialog = Object.assign(part("dialog", "question", form), { ariaLabel: title });
  let isBusy = false;
  cancel.autofocus = Boolean(isDestructive);
  dialog.oncancel = (event) => isBusy && event.preventDefault();
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    submit.ariaDisabled = "true";
    showFaults(form, []);
    alert.replaceChildren();
    try {
      if ((await act?.()) !== false) dialog.close("done");
    } catch (failure) {
      const unplaced = showFaults(form, faultsOf(failure));
      alert.replaceChildren(unplaced.map(({ message }) => plain(message)).join(" "));
    }
    isBusy = false;
    submit.ariaDisabled = null;
  };
  if (signal.aborted) return Promise.resolve(false);
  document.body.append(dialog);
  dialog.showModal();
  const leave = (): void => dialog.close();
  signal.addEventListener("abort", leave);
  return new Promise((resolve) => {
    dialog.onclose = () => {
      signal.removeEventListener("abort", leave);
      dialog.remove();
      resolve(dialog.returnValue === "done");
    };
  });
}

/** Runs one action at a time, then reloads the page's figures and says in `line` what the action returned. */
export function performer(line: HTMLElement, reload: () => Promise<void>): Perform {
  let isBusy = false;
  return async (action) => {
    if (isBusy) return;
    isBusy = true;
    line.replaceChildren();
    const outcome = await action().catch((failure: Error) => plain(failure.message));
    isBusy = false;
    if (!outcome) return;
    await reload();
    line.replaceChildren(outcome);
  };
}

export type Perform = (action: () => Promise<string | false>) => void;

function faultsOf(failure: unknown): ErrorDetail[] {
  if (failure instanceof Mistake) return [{ path: failure.path, message: failure.message }];
  if (needsToken(failure)) {
    // Only the message of a 403 names the role.
    const role = /needs the role (operator|admin)\b/.exec(failure.message)?.[1];
    const wanted = role ? `an ${role} token` : "a valid token";
    return [{ path: "", message: `Nothing was changed: that needs ${wanted}. Try again to enter one.` }];
  }
  if (failure instanceof Refusal && failure.details.length > 0) return failure.details;
  return [{ path: "", message: failure instanceof Error ? failure.message : String(failure) }];
}
