// What is being looked at. The URL holds it, so that it can be bookmarked and shared.
import type { Action } from "../connection";
import { address, go, liveLink } from "../routes";

/** An empty field is the server's default. An empty `currency` is the busiest. */
export type Selection = Record<"window" | "currency" | "key" | "by", string>;

/** The `currency` that stands for the transactions sent without one. */
export const NO_CURRENCY = "none";

/** What the client leaves out of a request is the default. */
export function asQuery(window: string, currency = "", key = ""): { window?: string; currency?: string; key?: string } {
  const code = currency === NO_CURRENCY ? "" : currency;
  return { window: window || undefined, currency: code || undefined, key: key || undefined };
}

export function named(currency: string): string {
  return currency === NO_CURRENCY ? "without a currency" : `in ${currency}`;
}

export function selected(): Selection {
  const get = (name: string): string => address.value.searchParams.get(name) ?? "";
  const currency = get("currency");
  return {
    window: get("window"),
    currency: currency === NO_CURRENCY ? currency : currency.toUpperCase(),
    key: get("key"),
    by: get("by") === "count" ? "count" : "",
  };
}

export function linkTo(changes: Partial<Selection>): string {
  return liveLink({ ...selected(), ...changes });
}

export function select(changes: Partial<Selection>): void {
  if (linkTo(changes) !== linkTo({})) go(linkTo(changes));
}

export function choice(label: string, changes: Partial<Selection>): Action {
  return { label, act: () => select(changes) };
}
