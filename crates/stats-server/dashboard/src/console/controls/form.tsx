// The form that defines a control, under the sentence that it amounts to.
import type { VNode } from "preact";
import type { Calendar, Control, Counts, Mode } from "../../../client";
import { LIMITS } from "../changes/facts";
import { type Bind, binder, type Draft } from "../draft";
import { Field, FieldGroup } from "../fields";
import { Mistake } from "../typed";
import { UNITS } from "../words";
import { controlOf, hasStartDay, hasZone, type Name } from "./draft";
import { Summary } from "./summary";

const MODES: Record<Mode, string> = { shadow: "Shadow: only report", enforce: "Enforced: deny" };
const COUNTS: Record<Counts, string> = { approved: "Approved payments", attempts: "All attempts, even denied" };
const REQUIRED = { "": "Ignore the payment", deny: "Deny the payment" };
const OTHERS = { deny: "Deny them", ignore: "Ignore them", list: "Ignore some, deny the rest" };
const UNIT_NAMES = Object.fromEntries(Object.entries(UNITS).map(([unit, word]) => [unit, `${word}s`]));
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

interface Props {
  stored: Control;
  draft: Draft<Name>;
  onDraft(next: Draft<Name>): void;
}

export function ControlForm({ stored, draft, onDraft }: Props): VNode {
  const [bind, isNew] = [binder(draft, onDraft), !stored.version];
  const keys = (name: Name, label: string, hint: string): VNode => (
    <Field {...bind(name)} label={label} kind="lines" hint={hint} />
  );
  return (
    <>
      <div class="quote preview">{preview(draft, stored)}</div>
      <div class="editor">
        <div class="fields">
          <Field
            {...bind("name")}
            label="Name"
            readOnly={!isNew}
            hint={isNew ? "Such as daily-spend" : "A name cannot be changed"}
          />
          <Field
            {...bind("per")}
            label="Kind of key"
            hint="Such as card, to limit each card. Empty limits all together."
          />
          <Field {...bind("required")} label="Without such a key" options={REQUIRED} />
          <Field {...bind("mode")} label="Mode" options={MODES} />
        </div>
        <FieldGroup legend="Limits: fill in one or more">
          <Field {...bind("maxSum")} label={LIMITS.maxSum} kind="number" />
          <Field {...bind("maxAmount")} label={LIMITS.maxAmount} kind="number" />
          <Field {...bind("currency")} label="Currency" hint="Such as USD. Empty is for payments without one." />
          <Field {...bind("maxCount")} label={LIMITS.maxCount} kind="number" />
          <Field {...bind("maxDistinct/max")} label={LIMITS.maxDistinct} kind="number" />
          <Field {...bind("maxDistinct/of")} label="Kind of those keys" hint="Such as card, for cards per device" />
          {keys("allowOnly", LIMITS.allowOnly, "A payment needs one of each kind, such as mcc:3000..3999")}
          {keys("denyAny", LIMITS.denyAny, "One on each line, such as mcc:7995")}
        </FieldGroup>
        <PeriodFields draft={draft} bind={bind} />
        <FieldGroup legend="Details">
          {keys("when", "Only with these keys", "One on each line, such as product:travel")}
          {keys("unless", "Not with these keys", "One on each line, such as tier:vip")}
          {keys("resetWhen", "Start again with these keys", "Such as auth:pin, which passes and empties the count")}
          <Field {...bind("counts")} label="What counts" options={COUNTS} />
          <Field {...bind("warnAt")} label="Warn from" kind="number" hint="A percentage of a limit, such as 80" />
          <Field {...bind("inheritFrom")} label="Overrides also from" hint="Kinds in order, such as team, company" />
          <Field {...bind("others")} label="Other currencies" options={OTHERS} />
          {draft.others === "list" && (
            <Field {...bind("otherCurrencies")} label="Currencies to ignore" hint="Such as EUR, GBP" />
          )}
          <Field {...bind("description")} label="Description" kind="lines" />
        </FieldGroup>
      </div>
    </>
  );
}

function PeriodFields({ draft, bind }: { draft: Draft<Name>; bind: Bind<Name> }): VNode {
  const isSliding = draft.period === "sliding";
  return (
    <FieldGroup legend="Period">
      <Field {...bind("period")} path={isSliding ? undefined : "/window"} label="Counted over" options={PERIODS} />
      {isSliding && <Field {...bind("length")} path="/window" label="Length" kind="number" />}
      {isSliding && <Field {...bind("unit")} label="Unit" options={UNIT_NAMES} />}
      {hasZone(draft) && <Field {...bind("window/timeZone")} label={LIMITS.timeZone} kind="zone" />}
      {hasStartDay(draft) && (
        <Field {...bind("window/startDay")} label={LIMITS.startDay} kind="number" hint="Empty is the 1st, or Monday" />
      )}
    </FieldGroup>
  );
}

function preview(draft: Draft<Name>, stored: Control): VNode {
  try {
    return <Summary control={controlOf(draft, stored)} />;
  } catch (failure) {
    if (failure instanceof Mistake) return <p class="muted">{failure.message}</p>;
    throw failure;
  }
}
