// Says why there is nothing to see, and what to try.
import type { VNode } from "preact";
import type { Action } from "../connection";
import { ActionButton } from "../parts";
import { token } from "../session";
import { choice, named } from "./selection";
import { type Reading, reading, traffic } from "./state";
import { busiest, type Traffic } from "./traffic";

interface Advice {
  text: string;
  action?: Action;
  command?: string;
}

export function Hint(): VNode {
  const advice = reading.value?.figures.count === "0" && traffic.value ? advise(reading.value, traffic.value) : null;
  return (
    <div id="hint" class="notice" hidden={!advice}>
      <p role="status">{advice?.text}</p>
      <ActionButton action={advice?.action} />
      {advice?.command && <code id="hint-command">{advice.command}</code>}
    </div>
  );
}

function advise({ key, currency, period, areKeysLocked }: Reading, { selected, similarKey }: Traffic): Advice {
  const other = busiest(selected);
  if (other !== undefined) {
    const action = other === currency ? undefined : choice(`Show those ${named(other)}`, { currency: other });
    return { text: `No transactions ${key && "for this key "}${named(currency)} in ${period}.`, action };
  }
  if (!key)
    return { text: `No transactions in ${period}. Record one, and it shows here:`, command: sample(areKeysLocked) };
  // Most keys are quiet most of the time, so only a sign of a slip calls for a word on spelling.
  const spelling = similarKey ? " A key must match exactly, in letter case and spaces too." : "";
  const spaces = key === key.trim() ? "" : " This one begins or ends with a space.";
  return {
    text: `No transactions for this key in ${period}.${spelling}${spaces}`,
    action: similarKey ? choice(`Show “${similarKey}”`, { key: similarKey }) : choice("Show all keys", { key: "" }),
  };
}

function sample(areKeysLocked: boolean): string {
  const url = new URL("transactions", location.href).href.replaceAll("'", "%27");
  const authorization = token.value ? ' -H "Authorization: Bearer $WRITE_TOKEN"' : "";
  const body = JSON.stringify({ amount: 12.3, currency: "EUR", keys: areKeysLocked ? undefined : ["card:81"] });
  return `curl '${url}'${authorization} -H 'Content-Type: application/json' -d '${body}'`;
}
