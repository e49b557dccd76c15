// Reads the top keys, or finds out why there are none.
import { api, exact } from "../api";
import { asQuery, choice, NO_CURRENCY, named, type Selection } from "./selection";
import type { Ranking } from "./state";
import { type Counts, codeOf, MAX_LINKS } from "./traffic";

export async function readRanking(selection: Selection, all: Counts, init: RequestInit): Promise<Ranking> {
  const { window, currency, by } = selection;
  const topIn = async (code: string): Promise<Ranking["keys"]> =>
    (await exact(api.statistics.getTopKeysRaw({ ...asQuery(window, code), by: by ? "count" : undefined }, init))).keys;
  const others = all.map(codeOf).filter((code) => code !== currency);
  const scope = others.length > 0 || currency !== NO_CURRENCY ? named(currency) : "";
  const found = { window, currency, by, scope, keys: await topIn(currency) };
  if (found.keys.length > 0) return found;
  if (others.length === 0) return { ...found, emptiness: "No transaction in this window has a key." };
  const emptiness = `No transaction ${named(currency)} has a key.`;
  for (const other of others.slice(0, MAX_LINKS)) {
    if ((await topIn(other)).length > 0)
      return { ...found, emptiness, action: choice(`Show top keys ${named(other)}`, { currency: other }) };
  }
  return { ...found, emptiness };
}

export function lockedRanking({ window, by }: Selection): Ranking {
  return { window, by, currency: "", keys: [], emptiness: "Keys are locked." };
}
