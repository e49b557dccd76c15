// Which currencies have traffic. The figures are for one alone, and must not pass for a grand total.
import type { VNode } from "preact";
import { grouped } from "../format";
import { onPlainClick } from "../parts";
import { linkTo, NO_CURRENCY, select, selected } from "./selection";
import { reading, traffic } from "./state";
import { codeOf, MAX_LINKS } from "./traffic";

export const MAX_CURRENCIES = 200;

export function currencyName(code: string): string {
  return code === NO_CURRENCY ? "No currency" : code;
}

export function CurrencyLinks(): VNode {
  const [all, sums, latest] = [traffic.value?.selected ?? [], traffic.value?.sums, reading.value];
  // The picker has all currencies, and does not say which are a key's.
  const linked = all.slice(0, selected().key ? MAX_CURRENCIES : MAX_LINKS);
  const counts = new Map(linked.map((each) => [codeOf(each), each.count]));
  const codes = counts.size === 1 && (!latest || counts.has(latest.currency)) ? [] : [...counts.keys()].sort();
  const link = (currency: string): VNode => {
    // The one that is shown takes the same reading as the large figures, so that the two always agree.
    const own = currency === latest?.currency ? latest.figures : undefined;
    const sum = selected().key && (own?.sum ?? sums?.get(currency));
    return (
      <a
        key={currency}
        href={linkTo({ currency })}
        aria-current={own !== undefined}
        onClick={onPlainClick(() => select({ currency }))}
      >
        <b>{currencyName(currency)}</b>
        {sum && <b>{grouped(sum)}</b>}
        <span>{`${grouped(own?.count ?? counts.get(currency) ?? "")}\u202f×`}</span>
      </a>
    );
  };
  return (
    <>
      <span id="currency-links">{codes.map(link)}</span>
      {all.length > linked.length && <span class="muted">and {all.length - linked.length} more under Currency</span>}
    </>
  );
}
