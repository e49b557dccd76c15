// Keeps the page connected to whatever is selected.
import { hasToken, Refusal, setToken } from "./api";
import { listenToChart } from "./chart";
import { byId } from "./dom";
import { clockTime } from "./format";
import { announce } from "./notice";
import { listenToPickers, showSelection } from "./pickers";
import { selected } from "./selection";
import { clear, show } from "./view";

/** Events come each second, so this much silence is a dead connection. */
const SILENCE_MILLIS = 5_000;
const RETRY_MILLIS = 1_000;

let hangUp = (): void => {};
let lastEvent: number | undefined;

function restart(): void {
  showSelection(selected());
  startOver();
}

/** Leaves the pickers alone, as someone may be typing. */
function startOver(): void {
  lastEvent = undefined;
  clear();
  announce("connecting");
  connect();
}

async function connect(): Promise<void> {
  hangUp();
  // A browser allows six connections to one server, which hidden tabs would use up.
  if (document.hidden) return;
  const connection = new AbortController();
  let isCurrent = true;
  let timer = 0;
  const after = (millis: number, act: () => void): void => {
    clearTimeout(timer);
    timer = setTimeout(act, millis);
  };
  hangUp = () => {
    isCurrent = false;
    clearTimeout(timer);
    connection.abort();
  };
  after(SILENCE_MILLIS, () => connection.abort());
  const outcome: unknown = await show(selected(), connection.signal, () => {
    lastEvent = Date.now();
    after(SILENCE_MILLIS, () => connection.abort());
  }).catch((error: unknown) => error);
  if (!isCurrent) return;
  connection.abort();
  if (outcome === true) startOver();
  else if (report(outcome)) after(RETRY_MILLIS * (1 + Math.random()), connect);
}

/** Says why there is no stream. Returns whether trying again could help. */
function report(failure: unknown): boolean {
  const refusal = failure instanceof Refusal ? failure : undefined;
  switch (refusal?.code) {
    case "UNAUTHORIZED":
    case "FORBIDDEN":
      announce(
        "locked",
        hasToken() ? `That token was refused: ${refusal.message}.` : "This server needs a token that may read.",
      );
      byId("token").focus();
      return false;
    case "VALIDATION_ERROR":
    case "WINDOW_TOO_LONG":
      announce("refused", `The server refuses this view. ${refusal.message.replace("/", "")}.`, {
        label: "Start over",
        changes: { window: "", currency: "", key: "", by: "" },
      });
      return false;
    default: {
      const cause = refusal ? `The server says: ${refusal.message}.` : "The server cannot be reached.";
      announce(
        "disconnected",
        `${cause} Trying again.${lastEvent ? ` These figures are from ${clockTime(lastEvent)}.` : ""}`,
      );
      return true;
    }
  }
}

listenToPickers();
listenToChart();
addEventListener("popstate", restart);
document.addEventListener("visibilitychange", restart);
byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  const field = byId<HTMLInputElement>("token");
  setToken(field.value);
  field.value = "";
  restart();
});
restart();
