// All that a control, an override or a block says, item by item, so that two versions can be compared.
import type { Block, Control, Override, StandingOverride } from "../../../client";
import { grouped, moment } from "../../format";
import { ending, otherCurrencies, period } from "../sentence";
import { different, percent } from "../words";

/** By label. What is absent is not set. */
export type Facts = Record<string, string | string[] | undefined>;

export const LIMITS = {
  maxSum: "Total amount",
  maxAmount: "Largest payment",
  maxCount: "Number of payments",
  maxDistinct: "Number of different keys",
  allowOnly: "Allowed keys",
  denyAny: "Denied keys",
  startDay: "Start day",
  timeZone: "Time zone",
};

function limitFacts(own: Control | StandingOverride): Facts {
  const figure = (value: string | number | null | undefined): string | undefined =>
    value == null ? undefined : grouped(value);
  return {
    [LIMITS.maxSum]: figure(own.maxSum),
    [LIMITS.maxAmount]: figure(own.maxAmount),
    [LIMITS.maxCount]: figure(own.maxCount),
    [LIMITS.maxDistinct]: figure(own.maxDistinct?.max),
    [LIMITS.allowOnly]: own.allowOnly ?? undefined,
    [LIMITS.denyAny]: own.denyAny?.length === 0 ? "None" : (own.denyAny ?? undefined),
  };
}

export function controlFacts(control: Control | undefined): Facts {
  if (!control) return {};
  const { window, maxDistinct } = control;
  return {
    Mode: control.mode === "shadow" ? "Shadow" : "Enforced",
    "Kind of key": control.per ?? undefined,
    "Without such a key": control.required ? "Denied" : undefined,
    ...limitFacts(control),
    ...(maxDistinct && { [LIMITS.maxDistinct]: different(maxDistinct.max, maxDistinct.of) }),
    Currency: control.currency ?? undefined,
    "Other currencies": control.otherCurrencies ? otherCurrencies({ ...control, mode: "enforce" }) : undefined,
    Period: period(control) || undefined,
    "Warn from": control.warnAt ? `${percent(control.warnAt)}%` : undefined,
    "Only with these keys": control.when ?? undefined,
    "Not with these keys": control.unless ?? undefined,
    "Start again with these keys": control.resetWhen ?? undefined,
    "Overrides also from": control.inheritFrom?.join(", then ") || undefined,
    "What counts": control.counts === "attempts" ? "All attempts" : "Approved payments",
    Description: control.description ?? undefined,
    ...(typeof window === "object" && { [LIMITS.timeZone]: window?.timeZone ?? undefined }),
  };
}

/** A temporary one lies on top of the standing one. */
export function layers<T extends { until?: Date; standing?: object }>(top?: T): { temporary?: T; standing?: T } {
  return top?.until ? { temporary: top, standing: top.standing as T | undefined } : { standing: top };
}

export function overrideFacts(top: Override | undefined): Facts {
  const { temporary, standing } = layers(top);
  const ofLayer = (own: Override | undefined, suffix: string): [string, Facts[string]][] => {
    const calendar = { [LIMITS.startDay]: own?.startDay?.toString(), [LIMITS.timeZone]: own?.timeZone };
    return Object.entries({ ...limitFacts(own ?? {}), ...calendar }).map(([label, value]) => [label + suffix, value]);
  };
  return {
    ...Object.fromEntries([...ofLayer(temporary, " (temporary)"), ...ofLayer(standing, "")]),
    "Temporary until": temporary?.until && moment(temporary.until),
  };
}

export function blockFacts(top: Block | undefined): Facts {
  const { temporary, standing } = layers(top);
  const reason = (own: Block): string => own.reason || "No reason given";
  return {
    "Temporary block": temporary && `${reason(temporary)}, ${ending(temporary)}`,
    "Block with no end": standing && reason(standing),
  };
}
