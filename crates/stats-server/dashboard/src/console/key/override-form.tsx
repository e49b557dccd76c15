// The form of one override, and what it amounts to.
import type { VNode } from "preact";
import type { Control, Override, OverrideRequest } from "../../../client";
import { LIMITS } from "../changes/facts";
import { binder, type Draft, edited, merged, shown } from "../draft";
import { EndField, Field } from "../fields";
import { asLocal, typedAmount, typedCount, typedList, typedTime } from "../typed";

const AS_THEY_ARE = ["maxSum", "maxAmount", "maxCount", "allowOnly", "denyAny", "startDay", "timeZone"] as const;
const DENIED = { "": "Deny the control’s", none: "Deny none" };

export type Name = (typeof AS_THEY_ARE)[number] | "maxDistinct" | "noDenied" | "until";

export function draftOf(own: Override = {}): Draft<Name> {
  const plain = Object.fromEntries(AS_THEY_ARE.map((name) => [name, shown(own[name])]));
  return {
    ...(plain as Draft<(typeof AS_THEY_ARE)[number]>),
    maxDistinct: shown(own.maxDistinct?.max),
    noDenied: own.denyAny?.length === 0 ? "none" : "",
    until: asLocal(own.until),
  };
}

export function withTheirs(base: Override | undefined, mine: Draft<Name>, theirs: Override | undefined): Draft<Name> {
  return merged<Name>([draftOf(base), mine, draftOf(theirs)], ["allowOnly", "denyAny"]);
}

function calendarOf({ per, window }: Control): string | undefined {
  return per && typeof window === "object" && window?.calendar !== "lifetime" ? window?.calendar : undefined;
}

/** Throws a `Mistake` for what cannot be read. */
export function overrideOf(draft: Draft<Name>, own: Override | undefined, control: Control): OverrideRequest {
  const untouched = draftOf(own);
  const typed = (text: Draft<Name>): OverrideRequest => {
    const [allowed, denied] = (["allowOnly", "denyAny"] as const).map((name) =>
      typedList(`/${name}`, text[name], untouched[name]),
    );
    const max = typedCount("/maxDistinct", text.maxDistinct);
    return {
      maxSum: typedAmount("/maxSum", text.maxSum, untouched.maxSum),
      maxAmount: typedAmount("/maxAmount", text.maxAmount, untouched.maxAmount),
      maxCount: typedCount("/maxCount", text.maxCount),
      maxDistinct: max === undefined ? undefined : { max },
      allowOnly: allowed.length > 0 ? allowed : undefined,
      denyAny: denied.length > 0 || text.noDenied ? denied : undefined,
      startDay: typedCount("/startDay", text.startDay),
      timeZone: text.timeZone.trim() || undefined,
    };
  };
  const { until, standing: _standing, ...limits } = own ?? {};
  const request = {
    ...edited<OverrideRequest>(limits, typed(untouched), typed(draft)),
    until: typedTime(draft.until, until),
  };
  // An earlier override may name a limit that the control no longer has, and a temporary one has no calendar.
  for (const name of ["maxSum", "maxAmount", "maxCount", "maxDistinct"] as const)
    if (control[name] == null) request[name] = undefined;
  return calendarOf(control) && !request.until ? request : { ...request, startDay: undefined, timeZone: undefined };
}

export function OverrideForm(props: { control: Control; draft: Draft<Name>; onDraft(next: Draft<Name>): void }): VNode {
  const { control, draft, onDraft } = props;
  const [bind, unit] = [binder(draft, onDraft), control.currency ? ` in ${control.currency}` : ""];
  const calendar = draft.until ? undefined : calendarOf(control);
  const figure = (name: "maxSum" | "maxAmount" | "maxCount" | "maxDistinct", suffix = ""): VNode | false =>
    control[name] != null && <Field {...bind(name)} label={LIMITS[name] + suffix} kind="number" />;
  return (
    <div class="fields">
      {figure("maxSum", unit)}
      {figure("maxAmount", unit)}
      {figure("maxCount")}
      {figure("maxDistinct")}
      <EndField {...bind("until")} />
      <Field {...bind("allowOnly")} label={LIMITS.allowOnly} kind="lines" hint="One on each line, such as mcc:7011" />
      <Field {...bind("denyAny")} label={LIMITS.denyAny} kind="lines" hint="They take the place of the control’s" />
      {(control.denyAny || draft.noDenied) && !draft.denyAny.trim() && (
        <Field {...bind("noDenied")} label="While that list is empty" options={DENIED} />
      )}
      {calendar && !["day", "year"].includes(calendar) && (
        <Field {...bind("startDay")} label={LIMITS.startDay} kind="number" hint="For a week, 1 is Monday" />
      )}
      {calendar && <Field {...bind("timeZone")} label={LIMITS.timeZone} kind="zone" />}
    </div>
  );
}
