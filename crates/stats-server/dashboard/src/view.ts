// Shows one selection for as long as its stream lasts.
import type { Currencies, Percentiles, Statistics } from "../client";
import { type Exact, follow, read } from "./api";
import { showHistory } from "./chart";
import { showCurrencies } from "./currencies";
import { byId, setText } from "./dom";
import { duration, showFigure } from "./format";
import { announce } from "./notice";
import { showChoices } from "./pickers";
import { NO_CURRENCY, type Selection } from "./selection";
import { showTopKeys } from "./top";

/** Finding the top keys visits every key, so a page spends at most about a twentieth of its time waiting for them. */
const REST_PER_WAIT = 20;

/** A panel that has waited this long for its answer is dimmed, and asks again. */
const PATIENCE_MILLIS = 5_000;

export function clear(): void {
  showFigures(undefined);
  showPercentiles(undefined);
  showHistory([]);
  showTopKeys(undefined);
  setText(byId("scope"), "");
}

/** Resolves to true if another currency should be shown, and to false if the server ended the stream. */
export async function show(selection: Selection, signal: AbortSignal, onEvent: () => void): Promise<boolean> {
  const { window, key, by } = selection;
  let traffic = await read("currencies", { window }, signal);
  const shown = selection.currency || busiest(traffic) || NO_CURRENCY;
  const currency = shown === NO_CURRENCY ? "" : shown;
  const period = `the last ${duration(Number(traffic.windowMillis)).words}`;
  const refreshers = [
    refresher("pickers", 0, signal, async (signal) => {
      traffic = await read("currencies", { window }, signal);
      showChoices(traffic);
    }),
    refresher("history", 0, signal, async (signal) =>
      showHistory((await read("history", { window, currency, key }, signal)).points),
    ),
    refresher("spread", 0, signal, async (signal) =>
      showPercentiles(await read("percentiles", { window, currency }, signal)),
    ),
    refresher("top", REST_PER_WAIT, signal, async (signal) =>
      showTopKeys((await read("top", { window, currency, by }, signal)).keys, shown),
    ),
  ];
  for await (const figures of follow({ window, currency, key }, signal)) {
    onEvent();
    if (!selection.currency && isOutgrown(shown, traffic)) return true;
    showFigures(figures);
    showCurrencies(traffic, shown);
    const isNamed = currency || traffic.currencies.some((each) => each.currency);
    setText(byId("scope"), `${isNamed ? `${named(shown)} ` : ""}over ${period}${key && `, for ${key}`}`);
    if (figures.count === "0") explainEmptiness(key, shown, period, traffic);
    else announce("live");
    for (const refresh of refreshers) refresh();
  }
  return false;
}

function busiest({ currencies: [first] }: Exact<Currencies>): string | undefined {
  return first && (first.currency ?? NO_CURRENCY);
}

/** By a wide margin, so that two that are level do not take turns. */
function isOutgrown(shown: string, { currencies }: Exact<Currencies>): boolean {
  const own = currencies.find((each) => (each.currency ?? NO_CURRENCY) === shown);
  return Number(currencies[0]?.count ?? 0) > 2 * Number(own?.count ?? 0);
}

function named(code: string): string {
  return code === NO_CURRENCY ? "without a currency" : `in ${code}`;
}

function explainEmptiness(key: string, shown: string, period: string, traffic: Exact<Currencies>): void {
  const other = busiest(traffic);
  if (other === undefined) {
    announce("live", `No transactions in ${period}. They show here as they are posted to /transactions.`);
  } else if (key) {
    announce("live", `No transactions for this key ${named(shown)} in ${period}.`, {
      label: "Show all keys",
      changes: { key: "" },
    });
  } else {
    const action = other === shown ? undefined : { label: `Show those ${named(other)}`, changes: { currency: other } };
    announce("live", `No transactions ${named(shown)} in ${period}.`, action);
  }
}

/** Makes `load` run once at a time, and dims its panel while it fails. */
function refresher(
  panel: string,
  restPerWait: number,
  signal: AbortSignal,
  load: (signal: AbortSignal) => Promise<void>,
): () => void {
  let notBefore = 0;
  return async () => {
    const start = performance.now();
    if (start < notBefore) return;
    notBefore = Number.POSITIVE_INFINITY;
    const hasFailed = await load(AbortSignal.any([signal, AbortSignal.timeout(PATIENCE_MILLIS)])).then(
      () => false,
      () => !signal.aborted,
    );
    byId(panel).classList.toggle("stale", hasFailed);
    notBefore = start + Math.min(10_000, restPerWait * (performance.now() - start));
  };
}

function showFigures(figures: Exact<Statistics> | undefined): void {
  for (const name of ["sum", "count"] as const) showFigure(byId(name), figures?.[name]);
  // The API's zeros would claim that there was a transaction of nothing.
  for (const name of ["avg", "max", "min"] as const)
    showFigure(byId(name), figures?.count === "0" ? undefined : figures?.[name]);
}

function showPercentiles(percentiles: Exact<Percentiles> | undefined): void {
  for (const name of ["p50", "p90", "p95", "p99"] as const)
    showFigure(byId(name), percentiles?.count === "0" ? undefined : percentiles?.[name]);
}
