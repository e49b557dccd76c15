// A key's statistics in each currency, as far back as the server keeps them.
import type { VNode } from "preact";
import type { DecimalStatistics } from "../../../client";
import { api } from "../../api";
import { duration, grouped } from "../../format";
import { liveLink } from "../../routes";
import { Section } from "../parts";
import { counted } from "../words";

/** Each currency takes a request. */
const MOST_CURRENCIES = 200;

export interface Traffic {
  window: { spelled: string; words: string };
  currencies: ({ currency?: string } & DecimalStatistics)[];
  leftOut: number;
}

export async function readTraffic(key: string, init: RequestInit): Promise<Traffic> {
  const window = duration((await api.statistics.getCurrencies({ key }, init)).retentionMillis);
  const query = { key, window: window.spelled };
  const all = (await api.statistics.getCurrencies(query, init)).currencies;
  const busiest = all.slice(0, MOST_CURRENCIES).map(({ currency }) => currency);
  // By name, so that rows keep their places.
  const figures = busiest.sort().map(async (currency) => ({
    currency,
    ...(await api.statistics.getDecimalStatistics({ ...query, currency }, init)),
  }));
  return { window, currencies: await Promise.all(figures), leftOut: all.length - busiest.length };
}

export function TrafficSection({ of: key, traffic }: { of: string; traffic: Traffic }): VNode {
  const { window, currencies, leftOut } = traffic;
  const figure = (label: string, digits: string | number): VNode => (
    <p>
      <span class="muted">{label} </span>
      <b class="amount">{grouped(digits)}</b>
    </p>
  );
  const rows = currencies.map(({ currency, sum, count, avg, max }) => (
    <li key={currency ?? ""} class="traffic" data-name={currency}>
      <h3>{currency ? <a href={liveLink({ key, currency, window: window.spelled })}>{currency}</a> : "No currency"}</h3>
      {figure("Total", sum)}
      {figure("Payments", count)}
      {figure("Average", avg)}
      {figure("Largest", max)}
    </li>
  ));
  return (
    <Section title={`Statistics of the last ${window.words}`}>
      {rows.length > 0 ? <ul class="card rows">{rows}</ul> : <p class="card muted">No payments in this time.</p>}
      {leftOut > 0 && <p class="muted">{counted(leftOut, "quieter currency", "quieter currencies")} left out.</p>}
    </Section>
  );
}
