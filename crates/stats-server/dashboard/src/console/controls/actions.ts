// Creating, editing, promoting and deleting a control. Each resolves to what it did, or to false if it was cancelled.
import type { OverridePage } from "../../../client";
import { element } from "../../dom";
import { ask, type Question } from "../dialog";
import { part } from "../parts";
import { Mistake } from "../typed";
import { type Control, read } from "../wire";
import { moment } from "../words";
import { controlForm } from "./form";
import { create, isRefusal, readControl, remove, replace, type Stored } from "./store";
import { summary } from "./summary";

const CHANGED = "Someone else changed this control while you had it open, so nothing was";

export async function createControl(signal: AbortSignal, created: (name: string) => void): Promise<string | false> {
  const editor = new Editor({ window: "24h", mode: "shadow" });
  const act = (): Promise<void> => create(editor.read(), signal);
  if (!(await ask(signal, { title: "New control", content: editor.content, confirm: "Create", act }))) return false;
  created(editor.read().name ?? "");
  return `Created ${editor.read().name}.`;
}

export async function editControl(name: string, signal: AbortSignal): Promise<string | false> {
  let stored = await readControl(name, signal);
  const editor = new Editor(stored.body);
  const save = async (control: Control): Promise<boolean> => {
    if ((control.currency ?? "") !== (stored.body.currency ?? "")) {
      const { overrides } = await read<OverridePage>(`controls/${name}/overrides`, signal);
      if (overrides.length > 0 && !(await ask(signal, currencyWarning(control)))) return false;
    }
    try {
      await replace(stored, control, signal);
    } catch (failure) {
      if (!isRefusal(failure, "COUNTERS_WOULD_RESET")) throw failure;
      if (!(await ask(signal, resetWarning(stored.body)))) return false;
      await replace(stored, control, signal, "true");
    }
    return true;
  };
  const act = async (): Promise<boolean> => {
    const control = editor.read();
    try {
      return await save(control);
    } catch (failure) {
      if (!isRefusal(failure, "PRECONDITION_FAILED")) throw failure;
      const own = differences(stored.body, control);
      stored = await readControl(name, signal);
      editor.fill({ ...stored.body, ...own });
      throw new Error(`${CHANGED} saved. The form now has their version with your changes. Check it, and save again.`);
    }
  };
  return (
    (await ask(signal, { title: `Edit ${name}`, content: editor.content, confirm: "Save", act })) && `Saved ${name}.`
  );
}

export async function setMode(name: string, mode: Control["mode"], signal: AbortSignal): Promise<string | false> {
  const [title, confirm, effect, outcome] =
    mode === "enforce"
      ? [`Enforce ${name}?`, "Enforce", "will be denied", "is now enforced"]
      : [`Move ${name} to shadow?`, "Move to shadow", "will be listed under Denials, but allowed", "is now in shadow"];
  const warning = `From now on, payments that exceed it ${effect}. It keeps what it has counted.`;
  const change = (stored: Stored): Promise<void> => replace(stored, { ...stored.body, mode }, signal);
  return (await askAbout(name, signal, { title, confirm, content: [warning] }, change)) && `${name} ${outcome}.`;
}

export async function deleteControl(name: string, signal: AbortSignal): Promise<string | false> {
  const warning = "It stops applying at once. Its counters and overrides are deleted too, and that cannot be undone.";
  const question = { title: `Delete ${name}?`, confirm: "Delete", content: [warning], isDestructive: true };
  return (await askAbout(name, signal, question, (stored) => remove(stored, signal))) && `Deleted ${name}.`;
}

/** Shows the control as it is now, and makes the change only to what was shown. */
async function askAbout(
  name: string,
  signal: AbortSignal,
  question: Question,
  change: (stored: Stored) => Promise<void>,
): Promise<boolean> {
  let stored = await readControl(name, signal);
  const quote = part("div", "quote", summary(stored.body));
  const act = async (): Promise<void> => {
    try {
      await change(stored);
    } catch (failure) {
      if (!isRefusal(failure, "PRECONDITION_FAILED") && !isRefusal(failure, "NOT_FOUND")) throw failure;
      stored = await readControl(name, signal);
      quote.replaceChildren(summary(stored.body));
      throw new Error(`${CHANGED} done. It now reads as above. Check it, and confirm again.`);
    }
  };
  return ask(signal, { ...question, content: [quote, part("p", "", ...question.content)], act });
}

function currencyWarning({ name, currency }: Control): Question {
  const effect = `Overrides keep their figures, which will then be ${currency ? `in ${currency}` : "without a currency"}.`;
  return {
    title: `Change the currency of ${name}?`,
    content: [element("p", `${effect} Nothing is converted, so check each of them.`)],
    confirm: "Change currency",
    isDestructive: true,
  };
}

function resetWarning({ name, per, countingSince }: Control): Question {
  const cause = "This change needs new counters, and the ledger does not reach back far enough to fill them.";
  const loss = `${cause} All that it has counted since ${moment(countingSince ?? "")} is lost.`;
  const effect = `${per ? `Every ${per}` : "The count"} starts again from zero, with the whole limit free.`;
  return {
    title: `Reset the counters of ${name}?`,
    content: [element("p", `${loss} ${effect}`), element("p", "To keep them, cancel and create a second control.")],
    confirm: "Reset counters and save",
    isDestructive: true,
  };
}

/** The fields of `after` that are not as in `before`. */
function differences(before: Control, after: Control): Control {
  const isChanged = ([name, value]: [string, unknown]): boolean =>
    JSON.stringify(value) !== JSON.stringify(before[name as keyof Control]);
  return Object.fromEntries(Object.entries(after).filter(isChanged));
}

/** The form, under the sentence that it amounts to. */
class Editor {
  private readonly preview = part("div", "quote preview");
  private readonly fields = element("div");
  readonly content = [this.preview, this.fields];
  read: () => Control = () => ({});

  constructor(control: Control) {
    this.fields.oninput = () => this.describe();
    this.fill(control);
  }

  fill(control: Control): void {
    const form = controlForm(control);
    const untouched = form.read();
    // A field that is left alone keeps its stored value, even one that the form cannot show exactly.
    this.read = () => ({ name: "", ...control, ...differences(untouched, form.read()) });
    const hadFocus = this.fields.contains(document.activeElement);
    this.fields.replaceChildren(form.root);
    if (hadFocus) form.root.querySelector("input")?.focus();
    this.describe();
  }

  private describe(): void {
    try {
      this.preview.replaceChildren(summary(this.read()));
    } catch (failure) {
      if (!(failure instanceof Mistake)) throw failure;
      this.preview.replaceChildren(part("p", "muted", failure.message));
    }
  }
}
