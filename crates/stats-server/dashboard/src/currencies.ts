// Which currencies have traffic. The figures are for one alone, and must not pass for a grand total.
import type { Currencies } from "../client";
import type { Exact } from "./api";
import { byId, element, onPlainClick, setText } from "./dom";
import { grouped } from "./format";
import { linkTo, NO_CURRENCY, select } from "./selection";

const MAX_LINKS = 6;

export function showCurrencies({ currencies }: Exact<Currencies>, shown: string): void {
  const list = byId("currencies");
  const counts = new Map(currencies.slice(0, MAX_LINKS).map((each) => [each.currency ?? NO_CURRENCY, each.count]));
  const codes = counts.size === 1 && counts.has(shown) ? [] : [...counts.keys()].sort();
  // Links last from one refresh to the next, so that focus and a click under way are not lost.
  if (list.dataset.codes !== codes.join()) list.replaceChildren(...codes.map(newLink));
  list.dataset.codes = codes.join();
  for (const [position, currency] of codes.entries()) {
    const link = list.children[position] as HTMLAnchorElement;
    link.href = linkTo({ currency });
    link.ariaCurrent = String(currency === shown);
    setText(link.children[1] as HTMLElement, `${grouped(counts.get(currency) ?? "")}\u202f×`);
  }
}

function newLink(currency: string): HTMLAnchorElement {
  const link = element("a", element("b", currency === NO_CURRENCY ? "No currency" : currency), element("span"));
  onPlainClick(link, () => select({ currency }));
  return link;
}
