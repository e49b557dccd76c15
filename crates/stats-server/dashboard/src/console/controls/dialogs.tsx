// Creating, editing, enforcing and deleting a control.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Control, Mode } from "../../../client";
import { api, fitsInPath, isRefusal } from "../../api";
import { moment } from "../../format";
import { controlFacts } from "../changes/facts";
import { type Attempt, Caution, Dialog } from "../dialog";
import { type Stored, type Subject, useStored } from "../stored";
import { Mistake } from "../typed";
import { controlOf, definition, draftOf, withTheirs } from "./draft";
import { ControlForm } from "./form";
import { Summary } from "./summary";

const BLANK: Control = { name: "", window: "24h", mode: "shadow" };

export interface About {
  name: string;
  first: Stored<Control>;
}

export function storedControl(name: string): Subject<Control> {
  return {
    noun: "control",
    get: (init) => api.controls.getControlRaw({ name }, init),
    facts: controlFacts,
    events: { control: name, type: ["control"] },
  };
}

export function CreateControl({ onCreated }: { onCreated(name: string): void }): VNode {
  const [draft, setDraft] = useState(draftOf(BLANK));
  const act = async ({ init }: Attempt): Promise<string> => {
    const [name, control] = [draft.name.trim(), controlOf(draft, BLANK)];
    if (!fitsInPath(name)) throw new Mistake("/name", "Enter a name, such as daily-spend.");
    await api.controls.putControl({ name, control, ifNoneMatch: "*" }, init).catch((failure: unknown) => {
      if (!isRefusal(failure, "PRECONDITION_FAILED")) throw failure;
      throw new Mistake("/name", `There is already a control named ${name}. Choose another name.`);
    });
    onCreated(name);
    return `Created ${name}.`;
  };
  return (
    <Dialog title="New control" confirm="Create" act={act}>
      <ControlForm stored={BLANK} draft={draft} onDraft={setDraft} />
    </Dialog>
  );
}

export function EditControl({ name, first }: About): VNode {
  const [stored = BLANK, guard] = useStored(storedControl(name), first, true);
  const [draft, setDraft] = useState(draftOf(stored));
  const act = async (attempt: Attempt): Promise<string> => {
    const [{ init, accepted }, control] = [attempt, controlOf(draft, stored)];
    const save = async (condition: { ifMatch?: string }): Promise<void> => {
      // It is tried without a reset first, since the form may have changed since that was accepted.
      await api.controls.putControl({ name, control, ...condition }, init).catch((failure: unknown) => {
        if (!isRefusal(failure, "COUNTERS_WOULD_RESET")) throw failure;
        if (!accepted.has("reset")) throw resetCaution(stored);
        return api.controls.putControl({ name, control, ...condition, reset: true }, init);
      });
    };
    await guard(attempt, save, (theirs = BLANK) => setDraft((mine) => withTheirs(stored, mine, theirs)));
    return `Saved ${name}.`;
  };
  return (
    <Dialog title={`Edit ${name}`} confirm="Save" act={act}>
      <ControlForm stored={stored} draft={draft} onDraft={setDraft} />
    </Dialog>
  );
}

export function SetMode({ name, first, mode }: About & { mode: Mode }): VNode {
  const [stored = BLANK, guard] = useStored(storedControl(name), first, true);
  const [title, confirm, effect, outcome] =
    mode === "enforce"
      ? [`Enforce ${name}?`, "Enforce", "will be denied", "is now enforced"]
      : [`Move ${name} to shadow?`, "Move to shadow", "will be reported, but allowed", "is now in shadow"];
  const act = async (attempt: Attempt): Promise<string> => {
    const control = { ...definition(stored), mode };
    await guard(attempt, (condition) => api.controls.putControl({ name, control, ...condition }, attempt.init));
    return `${name} ${outcome}.`;
  };
  return (
    <Dialog title={title} confirm={confirm} act={act}>
      <div class="quote">
        <Summary control={stored} />
      </div>
      <p>From now on, payments that exceed it {effect}. It keeps what it has counted.</p>
    </Dialog>
  );
}

export function DeleteControl({ name, first }: About): VNode {
  const [stored = BLANK, guard] = useStored(storedControl(name), first, true);
  const act = async (attempt: Attempt): Promise<string> => {
    await guard(attempt, ({ ifMatch }) => api.controls.deleteControl({ name, ifMatch }, attempt.init));
    return `Deleted ${name}.`;
  };
  return (
    <Dialog title={`Delete ${name}?`} confirm="Delete" isDestructive act={act}>
      <div class="quote">
        <Summary control={stored} />
      </div>
      <p>It stops applying at once. Its counters and overrides are deleted too, and that cannot be undone.</p>
    </Dialog>
  );
}

function resetCaution({ per, countingSince }: Control): Caution {
  return new Caution(
    "reset",
    "Reset the counters",
    <p>
      This change needs new counters, and the ledger does not reach back far enough to fill them. All that it has
      counted
      {countingSince && ` since ${moment(countingSince)}`} is lost. {per ? `Every ${per}` : "The count"} starts again
      from zero, with the whole limit free. To keep them, cancel and create a second control.
    </p>,
  );
}
