// A page of payments, or of the decisions that exceeded a control.
import type { VNode } from "preact";
import type { ListDenialsRequest, ListTransactionsRequest, Payment, PaymentStatus } from "../../../client";
import { api } from "../../api";
import { pageLink } from "../../routes";
import { Badge, KeyLink, Moment, type Tone } from "../parts";
import { listed, money } from "../words";
import { type Grounds, Historian } from "./grounds";
import { History } from "./history";
import { Reasons } from "./reasons";

export const STATUSES: Record<PaymentStatus, [label: string, tone: Tone]> = {
  held: ["Held", "warn"],
  counted: ["Counted", "good"],
  voided: ["Voided", "calm"],
  expired: ["Expired", "calm"],
  denied: ["Denied", "bad"],
  awaited: ["Awaited", "calm"],
};

export interface Row extends Pick<Payment, "id" | "time" | "amount" | "currency" | "keys"> {
  status: [label: string, tone: Tone];
  payment?: Payment;
  grounds?: Grounds;
}

export interface Rows {
  rows: Row[];
  next?: string;
}

/** `isSum` says that the query is for what makes up a key's total, so each row shows its share. */
export async function readPayments(query: ListTransactionsRequest, init: RequestInit, isSum = false): Promise<Rows> {
  const [{ transactions, next }, historian] = [
    await api.transactions.listTransactions(query, init),
    new Historian(init),
  ];
  const row = async (payment: Payment): Promise<Row> => {
    const { id, time, status, deniedBy } = payment;
    // An allowed payment does not show that it exceeded a shadow control, so only one that was asked for is looked up.
    const grounds = id && (deniedBy || query.id) ? await historian.ofDecision(id, time) : undefined;
    const isCounting = !(query.key && query.control) && (status === "held" || status === "counted");
    const amount = isSum || isCounting ? payment.counted : payment.amount;
    return { ...payment, amount, status: STATUSES[status], payment, grounds };
  };
  return { rows: await Promise.all(transactions.map(row)), next };
}

export async function readExceeded(query: ListDenialsRequest, init: RequestInit): Promise<Rows> {
  const [{ denials, next }, historian] = [await api.decisions.listDenials(query, init), new Historian(init)];
  const rows = denials.map(async (denial): Promise<Row> => {
    const isForced = denial.blockedKeys || denial.controls.some((own) => own.exceeded && own.mode === "enforce");
    const status: Row["status"] = denial.allowed ? [isForced ? "Forced" : "Shadow: allowed", "warn"] : STATUSES.denied;
    return { ...denial, status, grounds: await historian.of(denial) };
  });
  return { rows: await Promise.all(rows), next };
}

export function PaymentList({ rows }: { rows: Row[] }): VNode {
  // A payment need not have an id, so those of one instant are told apart by their place from the oldest.
  const names = rows.map(
    ({ id, time }, place) => `${+time} ${id ?? rows.findLastIndex((own) => +own.time === +time) - place}`,
  );
  return (
    <ol class="card rows">
      {rows.map((row, place) => (
        <PaymentRow key={names[place]} row={row} />
      ))}
    </ol>
  );
}

function PaymentRow({ row }: { row: Row }): VNode {
  const { id, time, amount, currency, keys, payment, grounds } = row;
  const deniers = payment?.deniedBy?.map((name) => (name === "@block" ? "a block" : name));
  return (
    <li class="payment">
      <div class="verdict">
        <Badge tone={row.status[1]}>{row.status[0]}</Badge>
        <Moment time={time} />
      </div>
      <b class="amount">{money(amount, currency)}</b>
      <div class="story">
        {grounds ? <Reasons grounds={grounds} /> : deniers && <p>Denied by {listed(deniers)}.</p>}
        {payment && <History payment={payment} />}
        <p class="keys">
          {keys.map((key) => (
            <KeyLink key={key} to={key} />
          ))}
          {payment?.increments && idLink("to raise", payment.increments)}
          {id && idLink("id", id)}
        </p>
      </div>
    </li>
  );
}

function idLink(label: string, id: string): VNode {
  return (
    <span class={label === "id" ? "id" : undefined}>
      {label}{" "}
      <a href={pageLink("payments", { id })}>
        <bdi>{id}</bdi>
      </a>
    </span>
  );
}
