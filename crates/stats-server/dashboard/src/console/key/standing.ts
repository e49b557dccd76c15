// What a key has used and has left under one control.
import type { StandingOverride } from "../../../client";
import { element } from "../../dom";
import { grouped } from "../../format";
import { summary } from "../controls/summary";
import { badge, type Child, controlLink, meter, named, part } from "../parts";
import { countedThing, firstDay, keyLists, zone } from "../sentence";
import type { Control, Standing, Wire } from "../wire";
import { counted, different, listed, moment, money } from "../words";

export function standingCard(standing: Standing, control: Control | undefined, actions: Child[]): HTMLElement {
  const { name, currency, maxSum, maxCount, maxDistinct, maxAmount } = standing;
  const amount = (figure: string): string => money(figure, currency);
  const card = part(
    "li",
    "card standing",
    part(
      "div",
      "titled",
      element("h3", controlLink(name)),
      standing.mode === "shadow" && badge("Shadow", "warn"),
      standing.exceeded && badge("Over the limit", "bad"),
      standing.warning && !standing.exceeded && badge("Near the limit", "warn"),
      standing.exempt && badge("Exempt", "good"),
    ),
    control && summary(control),
    ...overridesInWords(standing, control).map((words) => part("p", "quote", words)),
    maxSum && usage(standing.sum, maxSum, standing.remainingSum, amount(maxSum), amount),
    maxCount && usage(standing.count, maxCount, standing.remainingCount, counted(maxCount, countedThing(control))),
    maxDistinct &&
      usage(
        standing.distinct,
        maxDistinct.max,
        standing.remainingDistinct,
        different(maxDistinct.max, control?.maxDistinct?.of),
      ),
    maxAmount && element("p", `Up to ${amount(maxAmount)} in one payment`),
    part("div", "paging", part("p", "muted", restart(standing)), part("div", "actions", ...actions)),
  );
  return named(name, card);
}

function usage(used = "0", limit: string, left = "0", limitInWords: string, spell = grouped): HTMLElement {
  return part(
    "div",
    "usage",
    part(
      "p",
      "split",
      element("span", `${grouped(used)} of ${limitInWords} used`),
      element("b", `${spell(left)} left`),
    ),
    meter(used, limit, left === "0" ? "bad" : ""),
  );
}

function restart({ resetsAt, clearsAt }: Standing): string {
  if (resetsAt) return `Resets at ${moment(resetsAt)}, your time`;
  return clearsAt ? `Back to zero by ${moment(clearsAt)}, your time` : "";
}

function overridesInWords({ override: top, currency }: Standing, control: Control | undefined): string[] {
  const calendar = typeof control?.window === "object" ? control.window?.calendar : undefined;
  const limits = (own: Wire<StandingOverride>): string =>
    listed(
      [
        own.maxSum && money(own.maxSum, currency),
        own.maxCount && counted(own.maxCount, countedThing(control)),
        own.maxDistinct && different(own.maxDistinct.max, control?.maxDistinct?.of),
        own.maxAmount && `${money(own.maxAmount, currency)} in one payment`,
        ...keyLists(own),
        own.startDay && `periods from ${firstDay(own.startDay, calendar)}`,
        own.timeZone && zone(own.timeZone),
      ].filter((limit): limit is string => Boolean(limit)),
    );
  if (!top) return [];
  const inForce = `Override for this key: ${limits(top)}, ${top.until ? `until ${moment(top.until)}` : "with no end"}.`;
  return top.standing ? [inForce, `Standing override beneath it: ${limits(top.standing)}, with no end.`] : [inForce];
}
