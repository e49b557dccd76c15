// Every payment, newest first and live.
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { PaymentStatus } from "../../../client";
import { api } from "../../api";
import { pageLink, parameter, route } from "../../routes";
import { Filter } from "../fields";
import { BY_TIME, cursor, Paged } from "../paged";
import { ControlLink, Empty, KeyLink, Refused, SearchForm } from "../parts";
import { asLocal, typedTime } from "../typed";
import { useLive } from "../use-live";
import { localZone } from "../words";
import { PaymentList, type Rows, readExceeded, readPayments, STATUSES } from "./list";
import { useHold } from "./use-hold";

const PAGE = 25;
const NAMES = ["key", "id", "control", "status", "from", "to"] as const;
/** Not a status of the ledger: these are the decisions that `/denials` lists. */
const EXCEEDED = "exceeded";
const STATUS_CHOICES = {
  "": "Any",
  ...Object.fromEntries(
    Object.entries(STATUSES).flatMap(([name, [label]]) => (name === "awaited" ? [] : [[name, label]])),
  ),
  [EXCEEDED]: "Over a limit, even if allowed",
};

type Filters = Record<(typeof NAMES)[number], string>;

export function PaymentsPage(): VNode {
  const filters = Object.fromEntries(NAMES.map((name) => [name, parameter(name)])) as Filters;
  if (route.value.name === "denials") filters.status = EXCEEDED;
  const [before, list] = [cursor(), useRef<HTMLDivElement>(null)];
  const [isPaused, setPaused] = useState(false);
  // Only the newest page grows.
  const isInUse = useHold(list) && !before;
  const live = useLive({
    name: JSON.stringify([filters, before]),
    isHeld: (isPaused && !before) || isInUse,
    load: async (init) => ({ filters, ...(await readRows(filters, before, init)) }),
  });
  const { data: controls = [] } = useLive({
    name: "",
    load: (init) => api.controls.listControls(init),
    everyMillis: 10_000,
  });
  const pace = before
    ? "Older payments"
    : isPaused
      ? "Paused"
      : isInUse
        ? "Held while you use the list"
        : "Newest first, live";
  const note = (
    <>
      {!before && (
        <button type="button" onClick={() => setPaused(!isPaused)}>
          {isPaused ? "Resume" : "Pause"}
        </button>
      )}{" "}
      {pace}. Times are in your time zone, {localZone()}.
    </>
  );
  return (
    <>
      <FilterForm filters={filters} controls={controls.map(({ name }) => name ?? "")} />
      <Refused live={live} />
      {live.data && (
        <>
          <Usage filters={live.data.filters} usage={live.data.usage} />
          <Paged labels={BY_TIME} next={live.data.next} note={note}>
            <div ref={list}>
              {live.data.rows.length > 0 ? (
                <PaymentList rows={live.data.rows} />
              ) : (
                <NothingFound filters={live.data.filters} hasMore={Boolean(live.data.next)} isOlder={Boolean(before)} />
              )}
            </div>
          </Paged>
        </>
      )}
    </>
  );
}

function timeOf(text: string): Date | undefined {
  return text ? new Date(text) : undefined;
}

/** With a key and a control, the ledger finds only what is in that key's counter now. */
interface Found extends Rows {
  usage?: "sum" | "count";
}

async function readRows(filters: Filters, before: string | undefined, init: RequestInit): Promise<Found> {
  const [key, id, control, status] = NAMES.map((name) => filters[name] || undefined);
  const query = { key, id, control, from: timeOf(filters.from), to: timeOf(filters.to), before, limit: PAGE };
  if ([query.from, query.to].some((time) => time && Number.isNaN(+time))) throw new Error("“From” or “To” is no time");
  if (query.from && query.to && query.to < query.from) throw new Error("“To” is before “From”: swap the two");
  if (status === EXCEEDED) return readExceeded(query, init);
  const ofLedger = { ...query, status: status as PaymentStatus | undefined };
  if (!key || !control || control === "@block") return readPayments(ofLedger, init);
  const { maxSum, maxCount, maxDistinct } = await api.controls.getControl({ name: control }, init);
  if (status !== "denied" && (maxSum ?? maxCount ?? maxDistinct) != null)
    return { ...(await readPayments(ofLedger, init, Boolean(maxSum))), usage: maxSum ? "sum" : "count" };
  if (status && status !== "denied") return { rows: [], usage: "count" };
  const { rows, next } = await readExceeded(query, init);
  return { rows: rows.filter(({ grounds }) => !status || !grounds?.denial.allowed), next };
}

function FilterForm({ filters, controls }: { filters: Filters; controls: string[] }): VNode {
  const options = { "": "Any", "@block": "A blocked key", ...Object.fromEntries(controls.map((name) => [name, name])) };
  const [from, to] = [timeOf(filters.from), timeOf(filters.to)];
  // The URL has instants, so that it means the same in another time zone.
  const linkOf = (values: Record<string, string>): string =>
    pageLink("payments", { ...values, from: typedTime(values.from), to: typedTime(values.to) });
  return (
    <SearchForm linkOf={linkOf}>
      <Filter label="Key" name="key" value={filters.key} placeholder="Any" />
      <Filter label="Payment id" name="id" value={filters.id} placeholder="Any" />
      <Filter label="Control" name="control" value={filters.control} options={options} />
      <Filter label="Status" name="status" value={filters.status} options={STATUS_CHOICES} />
      <Filter label="From" name="from" kind="time" value={asLocal(from)} />
      <Filter label="To" name="to" kind="time" value={asLocal(to)} />
      <button type="submit">Filter</button>
      {Object.values(filters).some(Boolean) && <a href={pageLink("payments")}>Show all</a>}
    </SearchForm>
  );
}

function Usage({ filters, usage }: { filters: Filters; usage: Found["usage"] }): VNode | null {
  if (!usage) return null;
  const { key, control, ...others } = filters;
  return (
    <p class="quote">
      {Object.values(others).some(Boolean) ? "These are only among the payments that" : "These payments"} make up what{" "}
      <KeyLink to={key} /> has used of <ControlLink to={control} /> now.{" "}
      {usage === "sum" && "Each amount is what the payment adds to that limit’s total. "}
      <a href={pageLink("payments", { key, control, status: EXCEEDED })}>See those that exceeded it</a>
    </p>
  );
}

function NothingFound({ filters, hasMore, isOlder }: { filters: Filters; hasMore: boolean; isOlder: boolean }): VNode {
  if (hasMore) return <Empty title="None among these payments">There are more to search: choose Older.</Empty>;
  if (isOlder) return <Empty title="No older payments">The ledger has no more that match.</Empty>;
  if (!Object.values(filters).some(Boolean))
    return (
      <Empty title="No payments yet">
        Every decision appears here. While there are <a href={pageLink("controls")}>controls</a>, so does every other
        transaction that has keys.
      </Empty>
    );
  const trimmed = { ...filters, key: filters.key.trim(), id: filters.id.trim() };
  return (
    <Empty title="No payment matches">
      {(filters.key || filters.id) && "A key or an id must match exactly, in letter case and spaces too. "}
      Of denied payments, only the latest are kept.{" "}
      {(trimmed.key !== filters.key || trimmed.id !== filters.id) && (
        <a href={pageLink("payments", trimmed)}>Search without the spaces at its ends</a>
      )}
    </Empty>
  );
}
