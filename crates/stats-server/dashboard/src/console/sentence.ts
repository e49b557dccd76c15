// Controls, overrides and blocks in plain words.
import type { Block, Control, StandingOverride } from "../../client";
import { moment } from "../format";
import { counted, different, kindOf, listed, money, percent, splitDuration, UNITS } from "./words";

const WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/** Such as "Each card: at most 500 USD a day, New York time." */
export function sentence(control: Control): string {
  const { per, currency, maxSum, maxCount, maxDistinct, maxAmount } = control;
  const inWindow = [
    maxSum && `${money(maxSum, currency)}${currency ? "" : " in total"}`,
    maxCount != null && counted(maxCount, countedThing(control)),
    maxDistinct && different(maxDistinct.max, maxDistinct.of),
  ].filter(Boolean) as string[];
  const isPerPayment = !per && inWindow.length === 0;
  const limits = [
    inWindow.length > 0 && `at most ${listed(inWindow)} ${period(control)}`.trim(),
    maxAmount && `at most ${money(maxAmount, currency)}${isPerPayment ? "" : " in one payment"}`,
    ...keyLists(control),
    control.required && `a payment must have a “${per}” key`,
  ].filter(Boolean);
  const all = isPerPayment && limits.length > 0 ? "Any one payment" : "All payments together";
  return `${per ? `Each ${per}` : all}: ${limits.join("; ") || "no limit yet"}.`;
}

/** The lists of a control or an override, a phrase for each. */
function keyLists({ allowOnly, denyAny }: Pick<Control, "allowOnly" | "denyAny">): string[] {
  return [
    allowOnly ? `only with ${oneOfEach(allowOnly)}` : "",
    denyAny ? (denyAny.length > 0 ? `never with ${anyOf(denyAny)}` : "no denied keys") : "",
  ].filter(Boolean);
}

/** The rest of what a control says, a sentence for each thing. */
export function conditions(control: Control): string[] {
  const { when, unless, counts, resetWhen, warnAt, inheritFrom } = control;
  return [
    when?.length ? `Only for payments with ${oneOfEach(when)}.` : "",
    unless?.length ? `Not for payments with ${anyOf(unless)}.` : "",
    counts === "attempts" ? "Denied and voided payments count too." : "",
    resetWhen?.length ? `A payment with ${anyOf(resetWhen)} passes, and starts the count again.` : "",
    warnAt ? `Warns from ${percent(warnAt)}% of a limit.` : "",
    inheritFrom?.length ? `Overrides of a payment's ${inheritFrom.join(", then its ")} apply too.` : "",
    control.maxSum || control.maxAmount ? otherCurrencies(control) : "",
  ].filter(Boolean);
}

/** Such as "2 000 USD and never with mcc:7995". */
export function overrideInWords(own: StandingOverride, control: Control | undefined): string {
  const calendar = typeof control?.window === "object" ? control.window?.calendar : undefined;
  return listed([
    own.maxSum && money(own.maxSum, control?.currency),
    own.maxCount !== undefined && counted(own.maxCount, countedThing(control)),
    own.maxDistinct && different(own.maxDistinct.max, control?.maxDistinct?.of),
    own.maxAmount && `${money(own.maxAmount, control?.currency)} in one payment`,
    ...keyLists(own),
    own.startDay !== undefined && `periods from ${firstDay(own.startDay, calendar)}`,
    own.timeZone && zone(own.timeZone),
  ]);
}

export function ending({ until }: Pick<Block, "until">): string {
  return until ? `until ${moment(until)}` : "with no end";
}

export function blockInWords(block: Block): string {
  return `Blocked ${ending(block)}.${block.reason ? ` Reason: ${block.reason}` : ""}`;
}

export function countedThing(control: Control | undefined): string {
  return control?.counts === "attempts" ? "attempt" : "payment";
}

/** Such as "in any 30 days", or "a month, UTC". */
export function period({ window }: Control): string {
  if (!window) return "";
  if (typeof window === "object") {
    const { calendar, startDay, timeZone } = window;
    if (calendar === "lifetime") return "ever";
    return `a ${calendar}${startDay ? ` from ${firstDay(startDay, calendar)}` : ""}, ${zone(timeZone ?? "UTC")}`;
  }
  const [length, unit] = splitDuration(window);
  // "Any day" would read as a calendar day.
  if (length === "1" && unit === "d") return "in any 24 hours";
  return `in any ${length === "1" ? UNITS[unit] : counted(length, UNITS[unit] ?? unit)}`;
}

function firstDay(startDay: number, calendar?: string): string {
  return (calendar === "week" && WEEKDAYS[startDay - 1]) || `day ${startDay}`;
}

export function zone(name: string): string {
  // `Etc/GMT+5` is five hours behind, so its last part alone would mislead.
  if (!name.includes("/") || name.startsWith("Etc/")) return name;
  return `${name.split("/").at(-1)?.replaceAll("_", " ")} time`;
}

export function otherCurrencies({ currency, otherCurrencies: others, mode }: Control): string {
  const rest = currency ? "in other currencies" : "that have a currency";
  const denied = mode === "shadow" ? "would be denied" : "are denied";
  if (others === "ignore") return `Payments ${rest} are ignored.`;
  if (!Array.isArray(others) || others.length === 0) return `Payments ${rest} ${denied}.`;
  return `Payments in ${listed(others)} are ignored, and the rest ${rest} ${denied}.`;
}

function oneOfEach(keys: string[]): string {
  return byKind(keys).map(anyOf).join(", and with ");
}

function anyOf(keys: string[]): string {
  return listed(keys, "disjunction");
}

/** Keys of one kind are alternatives. One without a kind stands alone. */
function byKind(keys: string[]): string[][] {
  const kinds = new Map<string, string[]>();
  for (const key of keys) {
    const kind = kindOf(key) ? `${kindOf(key)}:` : key;
    kinds.set(kind, [...(kinds.get(kind) ?? []), key]);
  }
  return [...kinds.values()];
}
