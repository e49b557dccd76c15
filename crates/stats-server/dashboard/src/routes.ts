// The URL's fragment names the page and all that it shows. Its query belongs to the live page, whichever is shown.
import { computed, signal } from "@preact/signals";

export type Parameters = Record<string, string | string[] | undefined>;
type PageName = "controls" | "control" | "payments" | "changes" | "key";

export const address = signal(new URL(location.href));

export const route = computed((): { name: string; parameters: URLSearchParams } => {
  const [, name = "", search] = /^#\/([^?]*)\??(.*)$/.exec(address.value.hash) ?? [];
  return { name, parameters: new URLSearchParams(search) };
});

// Following a link to a fragment fires this too.
addEventListener("popstate", () => {
  address.value = new URL(location.href);
});

export function go(link: string, method: "pushState" | "replaceState" = "pushState"): void {
  if (new URL(link, location.href).href !== location.href) history[method](null, "", link);
  address.value = new URL(location.href);
}

export function parameter(name: string): string {
  return route.value.parameters.get(name) ?? "";
}

export function pageLink(page: PageName, parameters: Parameters = {}): string {
  const search = query(parameters);
  return search ? `#/${page}?${search}` : `#/${page}`;
}

/** The page that is shown, with other values of one parameter. */
export function linkWith(name: string, values: string[]): string {
  const others = [...route.value.parameters].filter(([own]) => own !== name);
  return `#/${route.value.name}?${new URLSearchParams([...others, ...values.map((value) => [name, value])])}`;
}

export function liveLink(selection: Parameters): string {
  return `?${query(selection)}`;
}

/** Leaves out what is empty. */
function query(parameters: Parameters): string {
  const pairs = Object.entries(parameters).flatMap(([name, values]) =>
    [values].flat().flatMap((value) => (value ? [[name, value]] : [])),
  );
  return String(new URLSearchParams(pairs));
}
