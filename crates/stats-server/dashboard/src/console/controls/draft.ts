// A control as the text of its form, and back. Most fields are named by their place in the control.
import type { Calendar, Control, Counts, Mode } from "../../../client";
import { type Draft, edited, merged, shown } from "../draft";
import { Mistake, typedAmount, typedCount, typedList, typedShare, typedWords } from "../typed";
import { localZone, percent, splitDuration } from "../words";

const LISTS = ["allowOnly", "denyAny", "when", "unless", "resetWhen"] as const;
const AS_THEY_ARE = ["name", "description", "per", "currency", "maxSum", "maxAmount", "maxCount", ...LISTS] as const;

export type Name =
  | (typeof AS_THEY_ARE)[number]
  | ("mode" | "required" | "counts" | "warnAt" | "inheritFrom" | "maxDistinct/max" | "maxDistinct/of")
  | ("period" | "length" | "unit" | "window/timeZone" | "window/startDay" | "others" | "otherCurrencies");

export function draftOf(control: Control): Draft<Name> {
  const { window, otherCurrencies: others } = control;
  const calendar = typeof window === "object" ? window : undefined;
  const [length, unit] = window && typeof window !== "object" ? splitDuration(window) : ["24", "h"];
  const plain = Object.fromEntries(AS_THEY_ARE.map((name) => [name, shown(control[name])]));
  return {
    ...(plain as Draft<(typeof AS_THEY_ARE)[number]>),
    mode: control.mode ?? "enforce",
    required: control.required ? "deny" : "",
    counts: control.counts ?? "approved",
    warnAt: control.warnAt ? percent(control.warnAt) : "",
    inheritFrom: control.inheritFrom?.join(", ") ?? "",
    "maxDistinct/max": shown(control.maxDistinct?.max),
    "maxDistinct/of": shown(control.maxDistinct?.of),
    period: calendar?.calendar ?? (window ? "sliding" : "none"),
    length,
    unit,
    "window/timeZone": calendar?.timeZone ?? localZone(),
    "window/startDay": shown(calendar?.startDay),
    others: Array.isArray(others) ? "list" : (others ?? "deny"),
    otherCurrencies: Array.isArray(others) ? others.join(", ") : "",
  };
}

export function hasZone({ period }: Draft<Name>): boolean {
  return !["sliding", "lifetime", "none"].includes(period);
}

export function hasStartDay({ period }: Draft<Name>): boolean {
  return ["week", "month", "quarter"].includes(period);
}

/** Throws a `Mistake` for what cannot be read. */
export function controlOf(draft: Draft<Name>, stored: Control): Control {
  const untouched = draftOf(stored);
  return edited(definition(stored), typed(untouched, untouched), typed(draft, untouched));
}

export function withTheirs(base: Control, mine: Draft<Name>, theirs: Control): Draft<Name> {
  return merged<Name>([draftOf(base), mine, draftOf(theirs)], [...LISTS], ["period", "length", "unit"]);
}

/** Without what only the server sets. */
export function definition({ version: _a, countingSince: _b, state: _c, progress: _d, ...rest }: Control): Control {
  return rest;
}

function typed(draft: Draft<Name>, untouched: Draft<Name>): Control {
  const amount = (name: Name): string | undefined => typedAmount(`/${name}`, draft[name], untouched[name]);
  const some = (items: string[]): string[] | undefined => (items.length > 0 ? items : undefined);
  const [of, max] = [draft["maxDistinct/of"].trim(), typedCount("/maxDistinct/max", draft["maxDistinct/max"])];
  if (of && max === undefined) throw new Mistake("/maxDistinct/max", "Enter how many different keys are allowed.");
  if (!of && max !== undefined) throw new Mistake("/maxDistinct/of", "Enter which kind of key is counted.");
  const ignored = some(typedWords(draft.otherCurrencies.toUpperCase())) ?? "deny";
  const hasAmounts = draft.maxSum.trim() || draft.maxAmount.trim();
  return {
    name: draft.name.trim(),
    description: draft.description.trim() || undefined,
    per: draft.per.trim() || undefined,
    required: draft.required ? true : undefined,
    window: typedWindow(draft),
    currency: draft.currency.trim().toUpperCase() || undefined,
    otherCurrencies: hasAmounts ? (draft.others === "list" ? ignored : draft.others) : undefined,
    maxSum: amount("maxSum"),
    maxAmount: amount("maxAmount"),
    maxCount: typedCount("/maxCount", draft.maxCount),
    maxDistinct: max === undefined ? undefined : { of, max },
    ...Object.fromEntries(LISTS.map((name) => [name, some(typedList(`/${name}`, draft[name], untouched[name]))])),
    warnAt: draft.warnAt === untouched.warnAt ? draft.warnAt : typedShare("/warnAt", draft.warnAt),
    inheritFrom: some(typedWords(draft.inheritFrom)),
    counts: draft.counts as Counts,
    mode: draft.mode as Mode,
  };
}

function typedWindow(draft: Draft<Name>): Control["window"] {
  if (draft.period === "none") return undefined;
  if (draft.period !== "sliding")
    return {
      calendar: draft.period as Calendar,
      timeZone: hasZone(draft) ? draft["window/timeZone"].trim() || "UTC" : undefined,
      startDay: hasStartDay(draft) ? typedCount("/window/startDay", draft["window/startDay"]) : undefined,
    };
  // `1.500` hours may well be one and a half.
  const length = /[.,]/.test(draft.length) ? 0 : typedCount("/window", draft.length);
  if (!length) throw new Mistake("/window", "Enter the length as a whole number above zero.");
  return length + draft.unit;
}
