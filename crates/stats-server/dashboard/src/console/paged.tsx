// Turns the pages of a list. The URL holds the cursor of each page that was turned to, so reloading and Back keep them.
import type { ComponentChildren, VNode } from "preact";
import { linkWith, route } from "../routes";

const CURSOR = "page";
/** Further back, the way leads only to the first page. */
const MOST_CURSORS = 50;

export const BY_TIME = ["Newest", "Newer", "Older"];
export const BY_NAME = ["First", "Previous", "Next"];

/** That of the page to show. The first has none. */
export function cursor(): string | undefined {
  return route.value.parameters.getAll(CURSOR).at(-1);
}

/** The page to show of a list that has been read whole. Its cursors are places. */
export function pageOf<T>(all: T[], size: number): { items: T[]; start: number; next: string | undefined } {
  const start = Math.max(0, Math.min(Number(cursor()) || 0, all.length - 1));
  const end = start + size;
  return { items: all.slice(start, end), start, next: end < all.length ? String(end) : undefined };
}

interface Props {
  labels: string[];
  next: string | undefined;
  note?: ComponentChildren;
  children: ComponentChildren;
}

/** The links are above the list too, where a keyboard reaches them without passing every row. */
export function Paged({ labels: [first, previous, following], next, note, children }: Props): VNode {
  const cursors = route.value.parameters.getAll(CURSOR);
  const link = (label: string, to: string[]): VNode => (
    <a key={label} href={linkWith(CURSOR, to)} onClick={() => scrollTo(0, 0)}>
      {label}
    </a>
  );
  const links = (): ComponentChildren => [
    cursors.length > 1 && link(first, []),
    cursors.length > 0 && link(previous, cursors.slice(0, -1)),
    next && link(following, next === cursor() ? cursors : [...cursors, next].slice(-MOST_CURSORS)),
  ];
  const hasPages = cursors.length > 0 || next;
  return (
    <>
      {(note || hasPages) && (
        <div class="paging" tabIndex={-1}>
          <p class="muted">{note}</p>
          {links()}
        </div>
      )}
      {children}
      {hasPages && <div class="paging">{links()}</div>}
    </>
  );
}
