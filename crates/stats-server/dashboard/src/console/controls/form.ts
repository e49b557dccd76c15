// The form that defines a control.
import type { Calendar, Counts, Mode } from "../../../client";
import { element } from "../../dom";
import { choice, field, fieldGroup, numberInput, textArea, textInput } from "../fields";
import { part } from "../parts";
import { Mistake, typedAmount, typedCount } from "../typed";
import type { Control } from "../wire";
import { localZone, splitDuration, UNITS } from "../words";

const MODES: Record<Mode, string> = { shadow: "Shadow: only report", enforce: "Enforced: deny" };
const COUNTS: Record<Counts, string> = { approved: "Approved payments", attempts: "All attempts, even denied" };
const OTHERS = { deny: "Deny them", ignore: "Ignore them", list: "Ignore some, deny the rest" };
const PERIODS: Record<Calendar | "sliding" | "none", string> = {
  sliding: "A sliding window",
  day: "A calendar day",
  week: "A calendar week",
  month: "A calendar month",
  quarter: "A calendar quarter",
  year: "A calendar year",
  lifetime: "A lifetime",
  none: "None",
};

export interface Form {
  root: HTMLElement;
  /** Throws a `Mistake` for what cannot be read. */
  read(): Control;
}

export function controlForm(control: Control): Form {
  const name = textInput("/name", control.name);
  name.readOnly = Boolean(control.version);
  const mode = choice("/mode", MODES, control.mode ?? "enforce");
  const per = textInput("/per", control.per);
  const description = textArea("/description", control.description);
  const [maxSum, maxAmount] = [numberInput("/maxSum", control.maxSum), numberInput("/maxAmount", control.maxAmount)];
  const maxCount = numberInput("/maxCount", control.maxCount);
  const maxDistinct = numberInput("/maxDistinct/max", control.maxDistinct?.max);
  const distinctOf = textInput("/maxDistinct/of", control.maxDistinct?.of);
  const currency = textInput("/currency", control.currency);
  const [when, unless] = [textArea("/when", control.when?.join("\n")), textArea("/unless", control.unless?.join("\n"))];
  const counts = choice("/counts", COUNTS, control.counts ?? "approved");
  const [window, others] = [windowFields(control), otherCurrencyFields(control)];
  const root = part(
    "div",
    "editor",
    part(
      "div",
      "fields",
      field("Name", name, name.readOnly ? "A name cannot be changed" : "Such as daily-spend"),
      field("Kind of key", per, "Such as card, to limit each card. Empty limits all payments together."),
      field("Mode", mode),
    ),
    fieldGroup(
      "Limits: fill in one or more",
      field("Total amount", maxSum),
      field("Largest payment", maxAmount),
      field("Currency", currency, "Such as USD. If empty, the amounts are for payments without a currency."),
      field("Number of payments", maxCount),
      field("Number of different keys", maxDistinct),
      field("Kind of those keys", distinctOf, "Such as card, for cards per device"),
    ),
    fieldGroup("Period", ...window.fields),
    fieldGroup(
      "Details",
      field("Only with these keys", when, "One on each line, such as mcc:7995"),
      field("Not with these keys", unless, "One on each line, such as tier:vip"),
      field("What counts", counts),
      ...others.fields,
      field("Description", description),
    ),
  );
  const read = (): Control => {
    const distinct = { of: distinctOf.value.trim(), max: typedCount(maxDistinct) ?? "" };
    return {
      name: name.value.trim(),
      description: description.value.trim() || undefined,
      per: per.value.trim() || undefined,
      window: window.read(),
      currency: currency.value.trim().toUpperCase() || undefined,
      otherCurrencies: maxSum.value.trim() || maxAmount.value.trim() ? others.read() : undefined,
      maxSum: typedAmount(maxSum),
      maxCount: typedCount(maxCount),
      maxDistinct: distinct.of || distinct.max ? distinct : undefined,
      maxAmount: typedAmount(maxAmount),
      when: items(when.value, "\n"),
      unless: items(unless.value, "\n"),
      counts: counts.value as Counts,
      mode: mode.value as Mode,
    };
  };
  return { root, read };
}

interface Fields<T> {
  fields: HTMLElement[];
  read(): T;
}

function windowFields({ window }: Control): Fields<Control["window"]> {
  const calendar = typeof window === "object" ? window : undefined;
  const [ownLength, ownUnit] = typeof window === "string" ? splitDuration(window) : ["24", "h"];
  const kind = choice("/window", PERIODS, calendar?.calendar ?? (window ? "sliding" : "none"));
  const length = numberInput("/window", ownLength);
  const units = Object.fromEntries(Object.entries(UNITS).map(([unit, word]) => [unit, `${word}s`]));
  const unit = choice("unit", units, ownUnit);
  const zone = textInput("/window/timeZone", calendar?.timeZone ?? localZone());
  const zones = element("datalist", ...Intl.supportedValuesOf("timeZone").map((name) => new Option(name)));
  zones.id = "time-zones";
  zone.setAttribute("list", zones.id);
  const [sliding, zoneField] = [[field("Length", length), field("Unit", unit)], field("Time zone", zone)];
  const startDay = numberInput("/window/startDay", calendar?.startDay);
  const startField = field("Start day", startDay, "Empty means 1. For a week, 1 is Monday.");
  kind.oninput = () => {
    for (const each of sliding) each.hidden = kind.value !== "sliding";
    zoneField.hidden = ["sliding", "lifetime", "none"].includes(kind.value);
    startField.hidden = !["week", "month", "quarter"].includes(kind.value);
    // A fault in a sliding window is one of its length.
    kind.name = kind.value === "sliding" ? "period" : "/window";
  };
  kind.dispatchEvent(new Event("input"));
  const read = (): Control["window"] => {
    if (kind.value === "none") return undefined;
    if (kind.value !== "sliding")
      return {
        calendar: kind.value as Calendar,
        timeZone: zoneField.hidden ? undefined : zone.value.trim() || "UTC",
        startDay: startField.hidden ? undefined : typedCount(startDay),
      };
    const count = typedCount(length) ?? "";
    // Joined to the unit, other text could become another duration: `5m` and `s` make `5ms`.
    if (!/^[1-9]\d*$/.test(count)) throw new Mistake(length.name, "Enter the length as a whole number above zero.");
    return count + unit.value;
  };
  return { fields: [field("Counted over", kind), ...sliding, zoneField, startField, zones], read };
}

function otherCurrencyFields({ otherCurrencies: own }: Control): Fields<Control["otherCurrencies"]> {
  const kind = choice("/otherCurrencies", OTHERS, Array.isArray(own) ? "list" : (own ?? "deny"));
  const list = textInput("/otherCurrencies", Array.isArray(own) ? own.join(", ") : "");
  const listField = field("Currencies to ignore", list, "Such as EUR, GBP");
  kind.oninput = () => {
    listField.hidden = kind.value !== "list";
    kind.name = kind.value === "list" ? "others" : "/otherCurrencies";
  };
  kind.dispatchEvent(new Event("input"));
  return {
    fields: [field("Other currencies", kind), listField],
    read: () => (kind.value === "list" ? (items(list.value.toUpperCase(), /[\s,;]/) ?? "deny") : kind.value),
  };
}

function items(text: string, separator: string | RegExp): string[] | undefined {
  const all = text.split(separator).flatMap((item) => item.trim() || []);
  return all.length > 0 ? all : undefined;
}
