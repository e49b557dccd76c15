// Why a decision exceeded a control, in words.
import type { ComponentChildren, VNode } from "preact";
import type { Denial, Override, Reason } from "../../../client";
import { grouped } from "../../format";
import { ControlLink, KeyLink } from "../parts";
import { countedThing, period } from "../sentence";
import { counted, different, listed, money } from "../words";
import type { Exceeded, Grounds } from "./grounds";

/** A longer list is left to the control's or the key's page. */
const MOST_KEYS_NAMED = 5;

export function Reasons({ grounds: { denial, exceeded, blocks } }: { grounds: Grounds }): VNode {
  return (
    <ul class="reasons">
      {blocks.map(([key, block]) => (
        <li key={key}>
          <KeyLink to={key} /> was blocked.{block?.reason && ` Reason: ${block.reason}`}
        </li>
      ))}
      {exceeded.flatMap((own) =>
        (own.standing.reasons ?? []).map((reason) => (
          <li key={`${own.standing.name} ${own.standing.key} ${reason}`}>
            <b>
              <ControlLink to={own.standing.name} />
            </b>
            {own.standing.mode === "shadow" ? " (shadow): " : ": "}
            {inWords(reason, own, denial)}
          </li>
        )),
      )}
    </ul>
  );
}

function inWords(reason: Reason, exceeded: Exceeded, denial: Denial): ComponentChildren {
  const { standing, control } = exceeded;
  const amount = (figure = "0"): string => money(figure, standing.currency);
  // The figures are from after the decision, and have the payment in them only if the control counted it.
  const isCounted = denial.allowed || control?.counts === "attempts";
  const lead = isCounted ? "With this one, " : control ? "Without this one, " : "After this decision, ";
  const over = (limit: string, source: string, used: string): ComponentChildren => [
    `over the limit of ${`${limit} ${periodOf(exceeded)}`.trim()}${source}. ${lead}`,
    standing.key ? <KeyLink to={standing.key} /> : "all payments together",
    ` stood at ${used}.`,
  ];
  const source = (usual: unknown, inForce: unknown): string => {
    if (!control) return ", which the control or an override set";
    if (usual === inForce) return "";
    const [owner] = overrideWith(reason as keyof Override, exceeded) ?? [];
    const whose = owner && owner !== standing.key ? `the override of ${owner}` : "an override";
    return `, which ${whose} set in place of ${grouped(String(usual))}`;
  };
  const { maxSum, maxCount = 0, maxDistinct: { max = 0 } = {}, maxAmount, count = 0, distinct = 0 } = standing;
  switch (reason) {
    case "maxSum": {
      const used = `${amount(standing.sum)}, with ${amount(standing.remainingSum)} left`;
      return over(amount(maxSum), source(control?.maxSum, maxSum), used);
    }
    case "maxCount":
      return over(counted(maxCount, countedThing(control)), source(control?.maxCount, maxCount), grouped(count));
    case "maxDistinct":
      return over(different(max, control?.maxDistinct?.of), source(control?.maxDistinct?.max, max), grouped(distinct));
    case "maxAmount":
      return `over the limit of ${amount(maxAmount)} for one payment${source(control?.maxAmount, maxAmount)}.`;
    case "allowOnly":
      return `the payment lacks a key from the list of those allowed${listOf(reason, exceeded)}.`;
    case "denyAny":
      return `the payment has a key from the list of those denied${listOf(reason, exceeded)}.`;
    case "missingKey":
      return `the payment lacks ${control?.per ? `a “${control.per}” key` : "a key"} that is required.`;
    case "currency": {
      const own = denial.currency ? `is in ${denial.currency}` : "has no currency";
      const wanted = standing.currency ? `in ${standing.currency}` : "for those without one";
      return `the payment ${own}, and the limit is ${wanted}.`;
    }
  }
}

function overrideWith(limit: keyof Override, { overrides }: Exceeded): Exceeded["overrides"][0] | undefined {
  return overrides.find(([, limits]) => limits[limit] !== undefined);
}

function listOf(limit: "allowOnly" | "denyAny", exceeded: Exceeded): string {
  const [owner, limits] = overrideWith(limit, exceeded) ?? [];
  const keys = (limits ?? exceeded.control)?.[limit] ?? [];
  const named = keys.length > 0 && keys.length <= MOST_KEYS_NAMED ? ` (${listed(keys)})` : "";
  return `${named}${owner ? `, which the override of ${owner} set` : ""}`;
}

function periodOf(exceeded: Exceeded): string {
  const { window } = exceeded.control ?? {};
  if (!window || typeof window !== "object") return period({ window });
  const [startDay, timeZone] = [overrideWith("startDay", exceeded), overrideWith("timeZone", exceeded)];
  const own = {
    startDay: startDay?.[1].startDay ?? window.startDay,
    timeZone: timeZone?.[1].timeZone ?? window.timeZone,
  };
  return period({ window: { ...window, ...own } });
}
