// Finds the currencies that have traffic, among all keys and for the selected one.
import type { Currencies, CurrencyCount } from "../../client";
import { api, type Exact, exact } from "../api";
import { asQuery, NO_CURRENCY, type Selection } from "./selection";

/** How many currencies get a link beneath the large sum. All of a key's do. */
export const MAX_LINKS = 6;
/** Each of a key's sums takes a request a second. */
const MAX_SUMS = 12;

export type Counts = Exact<CurrencyCount>[];

export interface Traffic {
  all: Exact<Currencies>;
  /** That of the selected key, or of all if there is none. Busiest first. */
  selected: Counts;
  /** The selected key's sums, if it has several currencies. */
  sums: Map<string, string>;
  /** If the selected key has no traffic: one that has, and differs only in letter case or outer spaces. */
  similarKey?: string;
}

export async function readTraffic({ window, key }: Selection, topKeys: string[], init: RequestInit): Promise<Traffic> {
  const currenciesOf = (key: string): Promise<Exact<Currencies>> =>
    exact(api.statistics.getCurrenciesRaw(asQuery(window, "", key), init));
  const [all, own] = await Promise.all([currenciesOf(""), key ? currenciesOf(key) : undefined]);
  if (!own) return { all, selected: all.currencies, sums: new Map() };
  if (own.currencies.length === 0) {
    for (const similarKey of spellings(key, topKeys)) {
      if ((await currenciesOf(similarKey)).currencies.length > 0)
        return { all, selected: [], sums: new Map(), similarKey };
    }
  }
  const codes = own.currencies.length > 1 ? own.currencies.slice(0, MAX_SUMS).map(codeOf) : [];
  const sums = codes.map(async (code): Promise<[string, string]> => {
    return [code, (await api.statistics.getDecimalStatistics(asQuery(window, code, key), init)).sum];
  });
  return { all, selected: own.currencies, sums: new Map(await Promise.all(sums)) };
}

export function codeOf({ currency }: Counts[0]): string {
  return currency ?? NO_CURRENCY;
}

export function busiest([first]: Counts): string | undefined {
  return first && codeOf(first);
}

/** By a wide margin, so that two that are level do not take turns. A watched key keeps its currency while it has any. */
export function isOutgrown(shown: string, counts: Counts, isWatched: boolean): boolean {
  const own = counts.find((each) => codeOf(each) === shown);
  return !(isWatched && own) && Number(counts[0]?.count ?? 0) > 2 * Number(own?.count ?? 0);
}

function spellings(key: string, topKeys: string[]): string[] {
  const trimmed = key.trim();
  const listed = topKeys.filter((each) => each.trim().toLowerCase() === trimmed.toLowerCase());
  const all = new Set([trimmed, ...listed, trimmed.toLowerCase(), trimmed.toUpperCase()]);
  // A change of case can lengthen a key, as "ß" becomes "SS", past what the server accepts.
  return [...all].filter((each) => each !== key && each !== "" && (each.length <= key.length || listed.includes(each)));
}
