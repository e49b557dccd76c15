// What surrounds every page but the live one: the open dialog, what it has done, and the token's role.
import { signal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { api, isOutage, patiently } from "../api";
import { route } from "../routes";
import { caller, revision } from "../session";
import { plain } from "./messages";
import { useLive } from "./use-live";

const ROLE_MILLIS = 30_000;
const LATE_MILLIS = 1_000;

const dialog = signal<VNode | undefined>(undefined);
const outcome = signal("");
let opening = new AbortController();

/** `prepare` reads what the dialog is about, so that it never starts from what the page showed seconds ago. */
export async function openDialog(prepare: (init: RequestInit) => VNode | Promise<VNode>): Promise<void> {
  closeDialog();
  const { signal: own } = opening;
  const late = setTimeout(() => {
    if (!own.aborted) outcome.value = "Waiting for the server…";
  }, LATE_MILLIS);
  try {
    const prepared = await prepare(patiently(own));
    if (!own.aborted) [dialog.value, outcome.value] = [prepared, ""];
  } catch (failure) {
    const unopened = "That could not be opened, as the server gave no answer then. Try again.";
    if (!own.aborted) closeDialog(isOutage(failure) ? unopened : plain((failure as Error).message));
  }
  clearTimeout(late);
}

/** With an outcome, the page is read again. */
export function closeDialog(text = ""): void {
  opening.abort();
  opening = new AbortController();
  dialog.value = undefined;
  outcome.value = text;
  if (text) revision.value++;
}

export function ConsoleFrame({ children }: { children: ComponentChildren }): VNode {
  const { data } = useLive({ name: "", load: (init) => api.operations.getCaller(init), everyMillis: ROLE_MILLIS });
  useLayoutEffect(() => {
    if (data) caller.value = data;
  }, [data]);
  const { name, parameters } = route.value;
  useLayoutEffect(() => () => closeDialog(), [name, parameters.get("key"), parameters.get("name")]);
  return (
    <>
      <div id="page" class="view" tabIndex={-1}>
        <p class="outcome" role="status">
          {outcome.value || null}
        </p>
        {children}
      </div>
      {dialog.value}
    </>
  );
}
