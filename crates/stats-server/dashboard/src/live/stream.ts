// Keeps the live page connected to whatever is selected.
import type { Statistics } from "../../client";
import { api, exact, explain, follow, isProtected, isRefusal, needsToken, patiently } from "../api";
import { HOW_TO_UNLOCK, pause, type Report, report, reportOf } from "../connection";
import { clockTime, duration } from "../format";
import { lockedRanking, readRanking } from "./ranking";
import { asQuery, choice, NO_CURRENCY, type Selection } from "./selection";
import * as state from "./state";
import { busiest, isOutgrown, readTraffic, type Traffic } from "./traffic";

/** Events come each second, so this much silence is a dead connection. */
const SILENCE_MILLIS = 5_000;

/** Finding the top keys visits every key, so a page spends at most about a twentieth of its time waiting for them. */
const REST_PER_WAIT = 20;

/** It ends when it needs a token, since a new one starts it again. */
export async function stayConnected(selection: Selection, visit: AbortSignal): Promise<void> {
  let lastEvent: Date | undefined;
  const startOver = (): void => {
    lastEvent = undefined;
    state.clear(selection);
    report(visit, { state: "connecting" });
  };
  startOver();
  for (;;) {
    const outcome = await connect(selection, visit, () => {
      lastEvent = new Date();
    });
    if (visit.aborted) return;
    if (outcome === true) startOver();
    else {
      report(visit, inWords(outcome, lastEvent));
      if (needsToken(outcome)) return;
      await pause();
    }
  }
}

/** Resolves to what `show` resolves to, or to its failure. */
async function connect(selection: Selection, visit: AbortSignal, onEvent: () => void): Promise<unknown> {
  const connection = new AbortController();
  const hangUp = (reason?: unknown): void => connection.abort(reason);
  let silence = setTimeout(hangUp, SILENCE_MILLIS);
  const outcome: unknown = await show(selection, AbortSignal.any([visit, connection.signal]), hangUp, (text) => {
    onEvent();
    report(visit, { state: "live", text });
    clearTimeout(silence);
    silence = setTimeout(hangUp, SILENCE_MILLIS);
  }).catch((failure: unknown) => connection.signal.reason ?? failure);
  clearTimeout(silence);
  hangUp();
  return outcome;
}

function inWords(failure: unknown, lastEvent: Date | undefined): Report {
  const usual = reportOf(failure);
  if (isProtected(failure)) return { ...usual, action: choice("Show the totals", { key: "" }) };
  if (isRefusal(failure, "VALIDATION_ERROR") || isRefusal(failure, "WINDOW_TOO_LONG")) {
    // A server that restarts with other settings may accept it.
    const text = `The server refuses this view: ${failure.message.replace("/", "")}. Trying again.`;
    return { state: "refused", text, action: choice("Start over", { window: "", currency: "", key: "", by: "" }) };
  }
  if (needsToken(failure) || !lastEvent) return usual;
  return { ...usual, text: `${usual.text} These figures are from ${clockTime(lastEvent)}.` };
}

/** Resolves to true if another currency should be shown, and to false if the server ended the stream. */
async function show(
  selection: Selection,
  signal: AbortSignal,
  hangUp: (reason: unknown) => void,
  onEvent: (notice: string) => void,
): Promise<boolean> {
  const { window, key } = selection;
  const loadTraffic = async (init: RequestInit): Promise<Traffic> => {
    const topKeys = state.ranking.peek()?.keys.map((each) => each.key) ?? [];
    const latest = await readTraffic(selection, topKeys, init);
    state.traffic.value = { ...latest, scope: state.scopeOf(selection) };
    state.choices.value = { ...latest.all, window };
    return latest;
  };
  let traffic = await loadTraffic({ signal });
  const currency = selection.currency || busiest(traffic.selected) || busiest(traffic.all.currencies) || NO_CURRENCY;
  const [query, period] = [asQuery(window, currency, key), duration(Number(traffic.all.windowMillis)).words];
  // Only a restart ends protected mode, and that ends the stream too.
  let areKeysLocked = false;
  const refreshers = [
    refresher("total", 0, async (init) => {
      traffic = await loadTraffic(init);
    }),
    refresher("history", 0, async (init) => {
      state.points.value = (await exact(api.statistics.getHistoryRaw(query, init))).points;
    }),
    refresher("spread", 0, async (init) => {
      state.percentiles.value = await exact(api.statistics.getPercentilesRaw(query, init));
    }),
    refresher("top", REST_PER_WAIT, async (init) => {
      if (areKeysLocked) return;
      state.ranking.value = await readRanking({ ...selection, currency }, traffic.all.currencies, init).catch(
        (failure: unknown) => {
          if (!isProtected(failure)) throw failure;
          areKeysLocked = true;
          return lockedRanking(selection);
        },
      );
    }),
  ];
  for await (const figures of follow<Statistics>(api.statistics.streamStatisticsRaw(query, { signal }))) {
    onEvent(areKeysLocked ? HOW_TO_UNLOCK : "");
    if (!selection.currency && isOutgrown(currency, traffic.selected, key !== "")) return true;
    state.reading.value = { figures, currency, key, period: `the last ${period}`, areKeysLocked };
    for (const refresh of refreshers) refresh(signal, hangUp);
  }
  return false;
}

/** Makes `load` run once at a time, and says in its panel why it fails. */
function refresher(
  panel: state.Panel,
  restPerWait: number,
  load: (init: RequestInit) => Promise<void>,
): (signal: AbortSignal, hangUp: (reason: unknown) => void) => void {
  let notBefore = 0;
  const say = (text: string): void => {
    state.failures.value = { ...state.failures.peek(), [panel]: text };
  };
  return async (signal, hangUp) => {
    const start = performance.now();
    if (start < notBefore) return;
    notBefore = Number.POSITIVE_INFINITY;
    try {
      await load(patiently(signal));
      say("");
    } catch (failure) {
      if (needsToken(failure)) hangUp(failure);
      else if (!signal.aborted) say(`This is not up to date. ${explain(failure)} Trying again.`);
    }
    notBefore = start + Math.min(10_000, restPerWait * (performance.now() - start));
  };
}
