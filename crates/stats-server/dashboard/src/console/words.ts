// Figures and lists as a person would say them.
import type { Amount } from "../../client";
import { grouped } from "../format";

export const UNITS: Record<string, string> = { ms: "millisecond", s: "second", m: "minute", h: "hour", d: "day" };

export function money(amount: Amount, currency?: string | null): string {
  return currency ? `${grouped(amount)}\u00a0${currency}` : grouped(amount);
}

export function counted(count: string | number, noun: string, plural = `${noun}s`): string {
  return `${grouped(count)} ${String(count) === "1" ? noun : plural}`;
}

/** A kind is any text, so only a simple word is given a plural. */
export function different(count: number, kind?: string): string {
  if (kind && /^[a-z]+[^hsxyz\W\d_]$/.test(kind)) return counted(count, kind, `different ${kind}s`);
  const noun = kind ? `“${kind}” key` : "key";
  return counted(count, noun, `different ${noun}s`);
}

export function listed(items: (string | false | null | undefined)[], type?: "disjunction"): string {
  return new Intl.ListFormat("en-GB", { type }).format(items.filter((item): item is string => Boolean(item)));
}

export function percent(share: Amount): string {
  return String(Number((100 * Number(share)).toFixed(7)));
}

/** `30d` as its number and its unit. A bare number is seconds. */
export function splitDuration(spelled: string | number): [length: string, unit: string] {
  const [, length = "", unit] = /^(.*?)(ms|[smhd])?$/.exec(String(spelled)) ?? [];
  return [length, unit ?? "s"];
}

export function kindOf(key: string): string {
  return key.slice(0, Math.max(0, key.indexOf(":")));
}

export function localZone(): string {
  return Intl.DateTimeFormat().resolvedOptions().timeZone;
}
