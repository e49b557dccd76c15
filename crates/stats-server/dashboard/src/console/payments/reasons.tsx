// Why a decision exceeded a control, in words.
import type { ComponentChildren, VNode } from "preact";
import type { Control, Denial, Reason, Standing } from "../../../client";
import { grouped } from "../../format";
import { ControlLink, KeyLink } from "../parts";
import { countedThing, period } from "../sentence";
import { counted, different, money } from "../words";
import type { Grounds } from "./grounds";

export function Reasons({ grounds: { denial, controls, blocks } }: { grounds: Grounds }): VNode {
  return (
    <ul class="reasons">
      {[...blocks].map(([key, block]) => (
        <li key={key}>
          <KeyLink to={key} /> was blocked.{block?.reason && ` Reason: ${block.reason}`}
        </li>
      ))}
      {denial.controls.flatMap((standing) =>
        (standing.reasons ?? []).map((reason) => (
          <li key={`${standing.name} ${standing.key} ${reason}`}>
            <b>
              <ControlLink to={standing.name} />
            </b>
            {standing.mode === "shadow" ? " (shadow): " : ": "}
            {inWords(reason, standing, denial, controls.get(standing.name))}
          </li>
        )),
      )}
    </ul>
  );
}

function inWords(reason: Reason, standing: Standing, denial: Denial, control: Control | undefined): ComponentChildren {
  const amount = (figure = "0"): string => money(figure, standing.currency);
  // The figures are from after the decision, and have the payment in them only if the control counted it.
  const isCounted = denial.allowed || control?.counts === "attempts";
  const lead = isCounted ? "With this one, " : control ? "Without this one, " : "After this decision, ";
  const limit = (own: string, usual: unknown, inForce: unknown, span: string): string =>
    `over the limit of ${`${own} ${span}`.trim()}${source(control, usual, inForce)}.`;
  const over = (own: string, usual: unknown, inForce: unknown, used: string): ComponentChildren => [
    `${limit(own, usual, inForce, control ? period(control) : "")} ${lead}`,
    standing.key ? <KeyLink to={standing.key} /> : "all payments together",
    ` stood at ${used}.`,
  ];
  const { maxSum, maxCount = 0, maxDistinct: { max = 0 } = {}, maxAmount } = standing;
  switch (reason) {
    case "maxSum": {
      const used = `${amount(standing.sum)}, with ${amount(standing.remainingSum)} left`;
      return over(amount(maxSum), control?.maxSum, maxSum, used);
    }
    case "maxCount":
      return over(counted(maxCount, countedThing(control)), control?.maxCount, maxCount, grouped(standing.count ?? 0));
    case "maxDistinct": {
      const usual = control?.maxDistinct;
      return over(different(max, usual?.of), usual?.max, max, grouped(standing.distinct ?? 0));
    }
    case "maxAmount":
      return limit(amount(maxAmount), control?.maxAmount, maxAmount, "for one payment");
    case "allowOnly":
      return "the payment lacks a key from the list of those allowed.";
    case "denyAny":
      return "the payment has a key from the list of those denied.";
    case "missingKey":
      return `the payment lacks ${control?.per ? `a “${control.per}” key` : "a key"} that is required.`;
    case "currency": {
      const own = denial.currency ? `is in ${denial.currency}` : "has no currency";
      const wanted = standing.currency ? `in ${standing.currency}` : "for those without one";
      return `the payment ${own}, and the limit is ${wanted}.`;
    }
  }
}

function source(control: Control | undefined, usual: unknown, inForce: unknown): string {
  if (!control) return ", which the control or an override set";
  return usual === inForce ? "" : `, which an override set in place of ${grouped(String(usual))}`;
}
