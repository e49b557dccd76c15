// What the tests of every page but the live one share.
import { ok } from "node:assert/strict";
import type { TestContext } from "node:test";
import type { BrowserContextOptions, Locator, Page } from "playwright-core";
import { open } from "./browser";
import { type Service, startService } from "./servers";

export type Json = Record<string, unknown>;

export const PHONE: BrowserContextOptions = { viewport: { width: 320, height: 640 }, colorScheme: "dark" };
export const DAILY_SPEND = {
  name: "daily-spend",
  per: "card",
  window: { calendar: "day", timeZone: "America/New_York" },
  currency: "USD",
  maxSum: "500",
};
/** Tests that count use this one, since a day could end in the middle of a test. */
export const SPEND = { ...DAILY_SPEND, name: "spend", window: "1h" };

export interface Console extends Service {
  /** The answer must be a success. */
  call<T = Json>(method: string, path: string, body?: unknown): Promise<T>;
  decide(id: string, amount: string, keys: string[], currency?: string): Promise<Json>;
  visit(route: string, options?: BrowserContextOptions): Promise<Page>;
}

/** Its calls carry the token `admin`, which an open service ignores. */
export async function startConsole(context: TestContext, controls: Json[], ...flags: string[]): Promise<Console> {
  const service = await startService(context, ...flags);
  const { url } = service;
  const call = async <T>(method: string, path: string, body?: unknown): Promise<T> => {
    const headers = { "Content-Type": "application/json", Authorization: "Bearer admin" };
    const response = await fetch(`${url}/${path}`, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    ok(response.ok, text);
    return text && JSON.parse(text);
  };
  await call("PUT", "controls", controls);
  return {
    ...service,
    call,
    decide: (id, amount, keys, currency = "USD") => call("POST", "decisions", { id, amount, keys, currency }),
    visit: (route, options) => open(context, `${url}/#/${route}`, options),
  };
}

/** Waits until `text` is in view there. A plain space stands for any kind. */
export async function says(place: Page | Locator, text: string): Promise<void> {
  const pattern = text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replaceAll(" ", "\\s+");
  await place.getByText(new RegExp(pattern)).filter({ visible: true }).first().waitFor();
}

export function press(place: Page | Locator, name: string): Promise<void> {
  return place.getByRole("button", { name, exact: true }).click();
}

export function dialog(page: Page): Locator {
  return page.locator("dialog.question");
}

export async function fill(place: Page | Locator, values: Record<string, string>): Promise<void> {
  for (const [label, value] of Object.entries(values)) {
    const input = place.getByLabel(label, { exact: true }).filter({ visible: true });
    if (await input.evaluate((own) => own.tagName === "SELECT")) await input.selectOption(value);
    else await input.fill(value);
  }
}

/** Waits for the dialog's caution, and ticks its box. */
export function accept(page: Page, consent: string): Promise<void> {
  return dialog(page).getByRole("checkbox", { name: consent }).check();
}

/** Waits until a table of differences there has this row. */
export async function differs(place: Page | Locator, ...cells: string[]): Promise<void> {
  const text = new RegExp(`^${cells.join("").replace(/[().]/g, "\\$&").replaceAll(" ", "\\s")}$`);
  await place.locator(".differences tr", { hasText: text }).first().waitFor();
}

/** Waits until the field is marked, with `text` beside it. */
export async function faults(page: Page, label: string, text: string): Promise<void> {
  const input = page.getByLabel(label, { exact: true }).and(page.locator("[aria-invalid]"));
  await says(page.locator(".field", { has: input }), text);
}

/** Waits until the page has had two more answers from `path`, so that it has dealt with the first. */
export async function refreshed(page: Page, path: string): Promise<void> {
  for (const _ of [1, 2]) await page.waitForResponse((response) => new URL(response.url()).pathname === path);
}

/** With the page's clock installed, lets refreshes fall due, and gives their requests turns to be answered. */
export async function letRefreshesPass(page: Page): Promise<void> {
  for (let turn = 0; turn < 10; turn++) {
    await page.clock.runFor(1_000);
    await page.evaluate(() => fetch("denials").then((response) => response.text()));
  }
}
