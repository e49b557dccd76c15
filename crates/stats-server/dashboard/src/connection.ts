// Whether the page is live. Each part that reads from the server reports, and the worst report stands for all.
import { computed, signal } from "@preact/signals";
import { explain, isProtected, needsToken, tokenRefused } from "./api";
import { token } from "./session";

/** The worst first. */
export const LABELS = {
  protected: "Locked",
  locked: "Needs a token",
  disconnected: "Disconnected",
  refused: "Refused",
  connecting: "Connecting",
  held: "Held",
  live: "Live",
};

export const HOW_TO_UNLOCK =
  "This server has no tokens, so outside its own machine or container it shows only totals. To unlock keys, " +
  "controls and payments, restart it with a token in RTS_ADMIN_TOKEN, and enter that here. If you trust everyone " +
  "who can reach it, restart it with --no-auth instead.";

const RETRY_MILLIS = 1_000;

export interface Action {
  label: string;
  act(): void;
}

export interface Report {
  state: keyof typeof LABELS;
  text?: string;
  action?: Action;
}

const reports = signal(new Map<AbortSignal, Report>());

export const connection = computed((): Report => {
  const all = [...reports.value.values()];
  const [worst] = Object.keys(LABELS).flatMap((state) => all.filter((own) => own.state === state));
  return worst ?? { state: "connecting" };
});

/** The report stands until the next one, or until `part` is aborted. */
export function report(part: AbortSignal, latest: Report): void {
  if (part.aborted) return;
  if (!reports.peek().has(part))
    part.addEventListener("abort", () => {
      reports.value = new Map([...reports.peek()].filter(([other]) => other !== part));
    });
  reports.value = new Map(reports.peek()).set(part, latest);
}

export function reportOf(failure: unknown): Report {
  if (isProtected(failure)) return { state: "protected", text: HOW_TO_UNLOCK };
  if (!needsToken(failure)) return { state: "disconnected", text: `${explain(failure)} Trying again.` };
  return { state: "locked", text: token.peek() ? tokenRefused(failure) : "This server needs a token." };
}

export function pause(millis = RETRY_MILLIS * (1 + Math.random())): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, millis));
}
