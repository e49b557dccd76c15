// The list of top keys. Each is a link to its own figures.
import type { VNode } from "preact";
import { grouped } from "../format";
import { ActionButton, onPlainClick } from "../parts";
import { cardClass, figure, PanelFailure } from "./panel";
import { linkTo, select, selected } from "./selection";
import { type Ranking, ranking } from "./state";

export function TopKeys(): VNode {
  const top = ranking.value;
  return (
    <section id="top" class={cardClass("top")} tabIndex={-1}>
      <div class="heading">
        <h2>
          Top keys <span id="top-scope">{top?.scope}</span>
        </h2>
        <label>
          by
          <select id="by" value={selected().by} onChange={(event) => select({ by: event.currentTarget.value })}>
            <option value="">sum</option>
            <option value="count">count</option>
          </select>
        </label>
      </div>
      <PanelFailure panel="top" />
      <ol id="keys">{top && rows(top)}</ol>
      <p id="no-keys">{top?.emptiness}</p>
      <ActionButton action={top?.action} />
    </section>
  );
}

function rows({ keys, by, currency }: Ranking): VNode[] {
  const size = (each: Ranking["keys"][0]): number => Math.abs(Number(by === "count" ? each.count : each.sum));
  const largest = Math.max(...keys.map(size));
  return keys.map((each) => (
    <li key={each.key}>
      <a
        href={linkTo({ key: each.key, currency })}
        aria-current={each.key === selected().key}
        style={{ "--share": `${(100 * size(each)) / largest || 0}%` }}
        onClick={onPlainClick(() => pick(each.key, currency))}
      >
        <bdi>{each.key}</bdi>
        <b>{figure(each.sum).text}</b>
        <span>{`${grouped(each.count)}\u202f×`}</span>
      </a>
    </li>
  ));
}

function pick(key: string, currency: string): void {
  select({ key: key === selected().key ? "" : key, currency });
  // On a phone the key's figures are a long way above the list.
  const total = document.getElementById("total");
  if (total && total.getBoundingClientRect().top < 0) {
    total.scrollIntoView();
    total.focus({ preventScroll: true });
  }
}
