// A control in plain words.
import type { Control } from "./wire";
import { counted, different, listed, money, splitDuration, UNITS } from "./words";

const WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/** Such as "Each card: at most 500 USD a day, New York time." */
export function sentence(control: Control): string {
  const { per, currency, maxSum, maxCount, maxDistinct, maxAmount } = control;
  const inWindow = [
    maxSum && `${money(maxSum, currency)}${currency ? "" : " in total"}`,
    maxCount && counted(maxCount, countedThing(control)),
    maxDistinct && different(maxDistinct.max, maxDistinct.of),
  ].filter((part): part is string => Boolean(part));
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
export function keyLists({ allowOnly, denyAny }: Pick<Control, "allowOnly" | "denyAny">): string[] {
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
    warnAt ? `Warns from ${Number((100 * Number(warnAt)).toFixed(7))}% of a limit.` : "",
    inheritFrom?.length ? `Overrides of a payment's ${inheritFrom.join(", then its ")} apply too.` : "",
    control.maxSum || control.maxAmount ? otherCurrencies(control) : "",
  ].filter(Boolean);
}

export function countedThing(control: Control | undefined): string {
  return control?.counts === "attempts" ? "attempt" : "payment";
}

/** Such as "in any 30 days", or "a month, UTC". */
export function period({ window }: Control): string {
  if (!window) return "";
  if (typeof window !== "string") {
    const { calendar, startDay, timeZone } = window;
    if (calendar === "lifetime") return "ever";
    return `a ${calendar}${startDay ? ` from ${firstDay(startDay, calendar)}` : ""}, ${zone(timeZone ?? "UTC")}`;
  }
  const [length, unit] = splitDuration(window);
  // "Any day" would read as a calendar day.
  if (length === "1" && unit === "d") return "in any 24 hours";
  return `in any ${length === "1" ? UNITS[unit] : counted(length, UNITS[unit] ?? unit)}`;
}

export function firstDay(startDay: string, calendar?: string): string {
  return (calendar === "week" && WEEKDAYS[Number(startDay) - 1]) || `day ${startDay}`;
}

export function zone(name: string): string {
  // `Etc/GMT+5` is five hours behind, so its last part alone would mislead.
  if (!name.includes("/") || name.startsWith("Etc/")) return name;
  return `${name.split("/").at(-1)?.replaceAll("_", " ")} time`;
}

function otherCurrencies({ currency, otherCurrencies: others, mode }: Control): string {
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
    const kind = key.slice(0, key.indexOf(":") + 1) || key;
    kinds.set(kind, [...(kinds.get(kind) ?? []), key]);
  }
  return [...kinds.values()];
}
