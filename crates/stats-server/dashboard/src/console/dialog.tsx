// Asks before a change, makes it, and shows why if it is refused. Nothing is ever sent again by itself.
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ErrorDetail } from "../../client";
import { api, explain, isOutage, needsToken, patiently, Refusal, tokenRefused } from "../api";
import { useOpenDialog } from "../focus";
import { tokenRequest } from "../session";
import { Faults } from "./fields";
import { closeDialog } from "./frame";
import { plain } from "./messages";
import { Mistake } from "./typed";

/** The server answers a change of a control within five seconds, even if counting takes longer. */
const WRITE_MILLIS = 20_000;
const UNKNOWN = "It may have been made all the same: look under Changes.";

/** Something to know before the change is made. Its box must be ticked, so no second click can pass it. */
export class Caution extends Error {
  readonly topic: string;
  readonly content: ComponentChildren;

  constructor(topic: string, consent: string, content: ComponentChildren) {
    super(consent);
    this.topic = topic;
    this.content = content;
  }
}

export interface Attempt {
  init: RequestInit;
  /** The topics of the cautions that have been ticked. */
  accepted: Set<string>;
  /** The same for each attempt of one dialog. */
  idempotencyKey: string;
}

interface Props {
  title: string;
  confirm: string;
  /** Something is lost for good, so the focus starts on Cancel. */
  isDestructive?: boolean;
  /** Resolves to what it did. The dialog stays open if it throws. */
  act(attempt: Attempt): Promise<string>;
  children: ComponentChildren;
}

export function Dialog({ title, confirm, isDestructive, act, children }: Props): VNode {
  const dialog = useOpenDialog(true);
  const [own] = useState(() => ({
    open: new AbortController(),
    accepted: new Set<string>(),
    idempotencyKey: crypto.getRandomValues(new Uint32Array(4)).join("-"),
  }));
  const stage = useRef<"idle" | "probing" | "sent">("idle");
  const [isBusy, setBusy] = useState(false);
  const [faults, setFaults] = useState<ErrorDetail[]>([]);
  const [caution, setCaution] = useState<Caution | undefined>(undefined);
  const [isTicked, setTicked] = useState(false);
  // Back closes it too.
  const leave = (): void => {
    own.open.abort();
    if (stage.current === "sent") closeDialog(`The change was already on its way. ${UNKNOWN}`);
  };
  useLayoutEffect(() => leave, []);
  useLayoutEffect(() => dialog.current?.querySelector<HTMLElement>("[aria-invalid]")?.focus(), [faults]);
  useLayoutEffect(() => dialog.current?.querySelector<HTMLElement>(".caution")?.focus(), [caution]);

  const cancel = (): void => closeDialog();
  const attempt = async (): Promise<void> => {
    // A request to a server that hangs would take effect when that returns, whatever has been cancelled since.
    await api.operations.getReadiness(patiently(own.open.signal)).catch((failure: unknown) => {
      if (isOutage(failure)) throw failure;
    });
    stage.current = "sent";
    const outcome = await act({ ...own, init: patiently(own.open.signal, WRITE_MILLIS) });
    stage.current = "idle";
    closeDialog(outcome);
  };
  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (stage.current !== "idle") return;
    if (caution && !isTicked) return setFaults([{ path: "", message: "Read the notice above, and tick its box." }]);
    if (caution) own.accepted.add(caution.topic);
    stage.current = "probing";
    setBusy(true);
    setFaults([]);
    await attempt().catch((failure: unknown) => {
      if (own.open.signal.aborted) return;
      if (needsToken(failure)) tokenRequest.value = tokenRefused(failure);
      if (!(failure instanceof Caution))
        return setFaults(placed(faultsOf(failure, stage.current === "sent"), dialog.current));
      own.accepted.delete(failure.topic);
      setCaution(failure);
      setTicked(false);
    });
    stage.current = "idle";
    setBusy(false);
  };
  return (
    <dialog class="question" aria-label={title} ref={dialog} onCancel={cancel}>
      <form onSubmit={submit}>
        <h2>{title}</h2>
        <div class="content">
          {caution && (
            <div class="caution" role="alert" tabIndex={-1}>
              {caution.content}
              <label>
                <input
                  type="checkbox"
                  checked={isTicked}
                  onChange={(event) => setTicked(event.currentTarget.checked)}
                />
                {caution.message}
              </label>
            </div>
          )}
          <Faults.Provider value={faults}>{children}</Faults.Provider>
        </div>
        <div class="ending">
          <p class="fault" role="alert">
            {faults.flatMap(({ path, message }) => (path ? [] : message)).join(" ") || null}
          </p>
          <div class="actions">
            <button type="button" autofocus={isDestructive} onClick={cancel}>
              Cancel
            </button>
            <button
              type="submit"
              class={isDestructive ? "primary danger" : "primary"}
              aria-disabled={isBusy || undefined}
            >
              {confirm}
            </button>
          </div>
        </div>
      </form>
    </dialog>
  );
}

function faultsOf(failure: unknown, wasSent: boolean): ErrorDetail[] {
  if (failure instanceof Mistake) return [{ path: failure.path, message: failure.message }];
  const whole = (message: string): ErrorDetail[] => [{ path: "", message }];
  if (needsToken(failure)) return whole("Nothing was changed, as the token was refused. With another, try again.");
  if (isOutage(failure)) return whole(`${explain(failure)} ${wasSent ? UNKNOWN : "Nothing was changed."}`);
  const details = failure instanceof Refusal ? failure.details : [];
  const all = details.length > 0 ? details : whole(failure instanceof Error ? failure.message : String(failure));
  return all.map(({ path, message }) => ({ path, message: plain(message) }));
}

/** Gives each fault the path of the field that it belongs to, or none. */
function placed(faults: ErrorDetail[], form: HTMLElement | null): ErrorDetail[] {
  const paths = [...(form?.querySelectorAll<HTMLElement>("[data-path]") ?? [])].map(({ dataset }) => dataset.path);
  const owner = (path: string): string | undefined =>
    paths.find((own) => own === path) ??
    paths.find((own) => path.startsWith(`${own}/`) || (path && own?.startsWith(`${path}/`)));
  return faults.map(({ path, message }) => ({ path: owner(path) ?? "", message }));
}
