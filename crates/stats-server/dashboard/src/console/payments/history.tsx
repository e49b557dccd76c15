// What has happened to a payment, in words.
import type { VNode } from "preact";
import type { Payment, PaymentEvent } from "../../../client";
import { moment } from "../../format";
import { Moment } from "../parts";
import { money } from "../words";

/** `null` if the row says all already. */
export function History({ payment }: { payment: Payment }): VNode | null {
  const { history, holdEndsAt, status, amount } = payment;
  const isPlain = history.length === 1 && history[0].amount === amount && history[0].type !== "transaction.forced";
  if (isPlain && !holdEndsAt && status !== "awaited") return null;
  return (
    <ol class="history">
      {history.map((event, place) => (
        <li key={place}>
          <Moment time={event.time} /> {inWords(event, payment)}
        </li>
      ))}
      {holdEndsAt && <li>The hold ends at {moment(holdEndsAt)}.</li>}
      {status === "awaited" && <li>The payment itself has not come yet.</li>}
    </ol>
  );
}

function inWords({ type, amount, increment, _final: isFinal }: PaymentEvent, payment: Payment): string {
  const sum = money(amount ?? "0", payment.currency);
  switch (type) {
    case "transaction.allowed":
      if (amount === payment.amount) return `Allowed ${sum}.`;
      return `Allowed ${sum} of the ${money(payment.amount, payment.currency)} that was asked.`;
    case "transaction.denied":
      return `Denied ${sum}.`;
    case "transaction.recorded":
      return `Recorded ${sum}, without asking the controls.`;
    case "transaction.forced":
      return `Forced ${sum}, which the network had approved already.`;
    case "transaction.incremented":
      return `Raised by ${sum}.`;
    case "transaction.cleared":
      return isFinal ? `Charged ${sum}, as the last charge.` : `Charged ${sum}, with more to come.`;
    case "transaction.reversed":
      if (increment) return `Took back the raise ${increment}.`;
      return amount ? `Gave back ${sum} of the hold.` : "Gave back all that was still held.";
    case "transaction.captured":
      return `Captured, for ${sum} in all.`;
    case "transaction.voided":
      return "Voided.";
    case "transaction.expired":
      return "The hold expired.";
    case "transaction.reinstated":
      return "Held again, as only a wrong clock had ended it.";
  }
}
