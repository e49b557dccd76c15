// The sum, its companions and the percentiles.
import type { VNode } from "preact";
import { pageLink } from "../routes";
import { CurrencyLinks } from "./currencies";
import { cardClass, figure, PanelFailure } from "./panel";
import { NO_CURRENCY, named, selected } from "./selection";
import { choices, percentiles, reading } from "./state";

const COMPANIONS = [
  ["count", "Count"],
  ["avg", "Average"],
  ["max", "Maximum"],
  ["min", "Minimum"],
] as const;

/** With fewer transactions, less than one would lie above the percentile, and it would pass for the tail. */
const MIN_COUNTS = [
  ["p50", 1],
  ["p90", 10],
  ["p95", 20],
  ["p99", 100],
] as const;

function currencyScope(currency: string): string {
  const hasAny = currency !== NO_CURRENCY || choices.value?.currencies.some((each) => each.currency);
  return hasAny ? ` ${named(currency)}` : "";
}

export function Figures(): VNode {
  const [latest, { key }] = [reading.value, selected()];
  const sum = figure(latest?.figures.sum);
  return (
    <dl id="figures">
      <div id="total" class={cardClass("total")} tabIndex={-1} style={sum.style}>
        <dt>
          Sum{" "}
          <span id="scope">
            {latest && `${currencyScope(latest.currency)} over ${latest.period}${latest.key && ", for "}`.trimStart()}
            {latest?.key && <bdi>{latest.key}</bdi>}
          </span>
        </dt>
        <dd id="sum" class="figure">
          {sum.text}
        </dd>
        <dd id="currencies">
          <CurrencyLinks />
          {key && (
            <a id="key-page" href={pageLink("key", { key })}>
              This key’s limits and blocks
            </a>
          )}
          <PanelFailure panel="total" />
        </dd>
      </div>
      {COMPANIONS.map(([name, label]) => {
        // The API's zeros would claim that there was a transaction of nothing.
        const { text, style } = figure(
          name === "count" || latest?.figures.count !== "0" ? latest?.figures[name] : undefined,
        );
        return (
          <div key={name} class="card" style={style}>
            <dt>{label}</dt>
            <dd id={name} class="figure">
              {text}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

export function Spread(): VNode {
  const count = Number(percentiles.value?.count ?? 0);
  return (
    <section id="spread" class={cardClass("spread")}>
      <div class="heading">
        <h2>Percentiles</h2>
        <span>{reading.value && `all keys${currencyScope(reading.value.currency)}, within 1%`}</span>
      </div>
      <PanelFailure panel="spread" />
      <dl>
        {MIN_COUNTS.map(([name, minCount]) => {
          const { text, style } = figure(count < minCount ? undefined : percentiles.value?.[name]);
          return (
            <div key={name} style={style}>
              <dt>{name}</dt>
              <dd id={name} class="figure">
                {count > 0 && count < minCount ? <span>needs {minCount} transactions</span> : text}
              </dd>
            </div>
          );
        })}
      </dl>
    </section>
  );
}
