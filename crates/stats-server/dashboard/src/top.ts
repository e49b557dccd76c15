// The list of top keys. Each is a link to its own figures.
import type { KeyStatistics } from "../client";
import type { Exact } from "./api";
import { byId, element, onPlainClick, setText } from "./dom";
import { grouped, showFigure } from "./format";
import { linkTo, select, selected } from "./selection";

/** Rows last from one refresh to the next, so that focus and a click under way are not lost. */
let rows = new Map<string, HTMLLIElement>();

/** Their currency. A link names it, since another may be the busiest by the time it is followed. */
let currency = "";

/** The key last picked, whose row gets the focus back once the list has been made anew. */
let picked: string | undefined;

export function showTopKeys(keys: Exact<KeyStatistics>[] | undefined, shown = ""): void {
  currency = shown;
  const [list, focused, selection] = [byId("keys"), document.activeElement, selected()];
  const size = (each: Exact<KeyStatistics>): number =>
    Math.abs(Number(selection.by === "count" ? each.count : each.sum));
  const largest = Math.max(...(keys ?? []).map(size));
  const kept = new Map<string, HTMLLIElement>();
  for (const [position, each] of (keys ?? []).entries()) {
    const row = rows.get(each.key) ?? newRow(each.key);
    const link = row.firstElementChild as HTMLAnchorElement;
    link.href = linkTo({ key: each.key, currency });
    link.ariaCurrent = String(each.key === selection.key);
    link.style.setProperty("--share", `${(100 * size(each)) / largest || 0}%`);
    showFigure(link.children[1] as HTMLElement, each.sum);
    setText(link.children[2] as HTMLElement, `${grouped(each.count)}\u202f×`);
    if (list.children[position] !== row) list.insertBefore(row, list.children[position] ?? null);
    kept.set(each.key, row);
  }
  for (const [key, row] of rows) if (!kept.has(key)) row.remove();
  rows = kept;
  if (focused instanceof HTMLElement && list.contains(focused)) focused.focus({ preventScroll: true });
  if (keys && picked !== undefined) {
    if (focused === document.body) rows.get(picked)?.querySelector("a")?.focus({ preventScroll: true });
    picked = undefined;
  }
  setText(byId("no-keys"), keys?.length === 0 ? "No transaction in this window has a key." : "");
}

function newRow(key: string): HTMLLIElement {
  const link = element("a", element("bdi", key), element("b"), element("span"));
  link.title = key;
  onPlainClick(link, () => {
    picked = key;
    select({ key: key === selected().key ? "" : key, currency });
  });
  return element("li", link);
}
