// One denial, with its reasons in words.
import type { Reason } from "../../../client";
import { element, keyText } from "../../dom";
import { grouped } from "../../format";
import { badge, type Child, controlLink, keyLink, named, part } from "../parts";
import { countedThing, period } from "../sentence";
import type { Control, Denial, Standing } from "../wire";
import { counted, different, moment, money } from "../words";

export function denialList(denials: Denial[], controls: Map<string, Control>): HTMLElement {
  return part("ol", "card rows", ...denials.map((denial) => row(denial, controls)));
}

function row(denial: Denial, controls: Map<string, Control>): HTMLElement {
  const blocks = (denial.blockedKeys ?? []).map((key) => element("li", keyLink(key), " was blocked."));
  const reasons = denial.controls.flatMap((standing) =>
    (standing.reasons ?? []).map((reason) =>
      part(
        "li",
        "",
        element("b", controlLink(standing.name)),
        standing.mode === "shadow" ? " (shadow): " : ": ",
        ...explain(reason, standing, denial, asItWas(controls.get(standing.name), standing, denial)),
      ),
    ),
  );
  const time = Object.assign(part("time", "muted", moment(denial.time)), { dateTime: denial.time, title: denial.time });
  const item = part(
    "li",
    "denial",
    part("div", "verdict", denial.allowed ? badge("Shadow: allowed", "warn") : badge("Denied", "bad"), time),
    part("b", "amount", money(denial.amount, denial.currency)),
    part("ul", "reasons", ...blocks, ...reasons),
    part("p", "keys", ...denial.keys.map(keyLink), part("span", "muted", "id ", keyText(denial.id))),
  );
  return named(`${denial.time} ${denial.id}`, item);
}

/** A denial has the figures of its moment, but not the period. A later version may have another, and so may a namesake. */
function asItWas(control: Control | undefined, { version }: Standing, denial: Denial): Control | undefined {
  const wasCounting = Date.parse(control?.countingSince ?? "") <= Date.parse(denial.time);
  return wasCounting && control?.version === version ? control : undefined;
}

function explain(reason: Reason, standing: Standing, denial: Denial, control: Control | undefined): Child[] {
  const amount = (figure = "0"): string => money(figure, standing.currency);
  const over = (limit: string, used: string): Child[] => [
    `over the limit of ${`${limit} ${control ? period(control) : ""}`.trim()}. `,
    standing.key ? keyLink(standing.key) : "The count for all payments",
    ` stood at ${used}.`,
  ];
  switch (reason) {
    case "maxSum":
      return over(amount(standing.maxSum), `${amount(standing.sum)}, with ${amount(standing.remainingSum)} left`);
    case "maxCount":
      return over(counted(standing.maxCount ?? "0", countedThing(control)), grouped(standing.count ?? "0"));
    case "maxDistinct":
      return over(different(standing.maxDistinct?.max ?? "0", control?.maxDistinct?.of), standing.distinct ?? "0");
    case "maxAmount":
      return [`over the limit of ${amount(standing.maxAmount)} for one payment.`];
    case "allowOnly":
      return ["the payment lacks a key from the list of those allowed."];
    case "denyAny":
      return ["the payment has a key from the list of those denied."];
    case "missingKey":
      return [`the payment lacks ${control?.per ? `a “${control.per}” key` : "a key"} that is required.`];
    case "currency": {
      const own = denial.currency ? `is in ${denial.currency}` : "has no currency";
      return [
        `the payment ${own}, and the limit is ${standing.currency ? `in ${standing.currency}` : "for those without one"}.`,
      ];
    }
  }
}
