// Finding and watching a key on the live page.
import { deepEqual, equal } from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { open, shows } from "./browser";
import { startService } from "./servers";

async function find(page: Page, key: string): Promise<void> {
  await page.getByRole("searchbox").fill(key);
  await page.keyboard.press("Enter");
}

test("a search finds a key in each of its currencies, and counts it alone", async (context) => {
  const service = await startService(context);
  for (const amount of [1, 2, 3, 4]) await service.record({ amount, currency: "EUR" });
  await service.record({ amount: 1.25, currency: "EUR", keys: ["card"] });
  await service.record({ amount: 5000, currency: "USD", keys: ["card"] });
  await service.record({ amount: 700, currency: "JPY", keys: ["tourist"] });
  const page = await open(context, service.url);
  await shows(page, "#sum", "11.25");
  await find(page, "card");
  await shows(page, "#currency-links", "EUR 1.25 1× USD 5 000 1×");
  await page.locator("#currency-links a", { hasText: "USD" }).click();
  await shows(page, "#sum", "5 000");
  await page.getByLabel("Currency").selectOption("");
  await find(page, "tourist");
  await shows(page, "#scope", "in JPY over the last 60 seconds, for tourist");
  await shows(page, "#sum", "700");
});

test("a watched key keeps its figures when another currency becomes the busiest", async (context) => {
  const service = await startService(context);
  await service.record({ amount: 3, currency: "EUR", keys: ["card"] });
  const page = await open(context, `${service.url}/?key=card`);
  await shows(page, "#sum", "3");
  for (const amount of [10, 20, 30, 40, 50]) await service.record({ amount, currency: "USD", keys: ["card"] });
  await shows(page, "#currency-links", "EUR 3 1× USD 150 5×");
  await service.record({ amount: 4, currency: "EUR", keys: ["card"] });
  await shows(page, "#sum", "7");
});

test("top keys points to the currency that has some", async (context) => {
  const service = await startService(context);
  for (const amount of [1, 2]) await service.record({ amount, currency: "EUR" });
  await service.record({ amount: 5, currency: "USD", keys: ["card"] });
  const page = await open(context, service.url);
  await shows(page, "#no-keys", "No transaction in EUR has a key.");
  await page.getByRole("button", { name: "Show top keys in USD" }).press("Enter");
  await shows(page, "#keys bdi", "card");
  equal(await page.evaluate(() => document.activeElement?.id), "top");
});

test("a key with a stray space or another letter case leads to the right one", async (context) => {
  const service = await startService(context);
  await service.record({ amount: 9, keys: ["card:aB"] });
  const page = await open(context, service.url);
  await shows(page, "#keys bdi", "card:aB");
  for (const [typed, hint] of [
    ["card:aB ", "begins or ends with a space"],
    ["CARD:ab", "must match exactly, in letter case"],
  ]) {
    await find(page, typed);
    await page.getByText(hint).waitFor();
    await page.getByRole("button", { name: "Show “card:aB”" }).press("Enter");
    await shows(page, "#sum", "9");
    equal(await page.evaluate(() => document.activeElement?.tagName), "MAIN");
  }
});

test("a click on a top key counts while the key field has text", async (context) => {
  const service = await startService(context);
  await service.record({ amount: 7, keys: ["card"] });
  const page = await open(context, service.url);
  await shows(page, "#keys bdi", "card");
  await page.getByRole("searchbox").pressSequentially("half-typed");
  await page.locator("#keys a").click();
  await shows(page, "#scope", "over the last 60 seconds, for card");
  equal(await page.getByRole("searchbox").inputValue(), "card");
});

test("fast arrow presses on a picker all count, though the server has not answered", async (context) => {
  const service = await startService(context, "--retention", "1d");
  for (const currency of ["EUR", "JPY", "USD"]) await service.record({ amount: 1, currency });
  const page = await open(context, service.url);
  await shows(page, "#sum", "1");
  await page.route("**/statistics/**", () => {});
  for (const picker of ["#window", "#currency"]) {
    await page.focus(picker);
    for (let press = 0; press < 3; press++) await page.keyboard.press("ArrowDown");
  }
  equal(new URL(page.url()).search, "?window=60m&currency=USD");
  equal(await page.evaluate(() => document.activeElement?.id), "currency");
});

test("the focus stays in the panel when its key expires", async (context) => {
  const service = await startService(context);
  await service.record({ amount: 1, keys: ["card"] });
  const page = await open(context, service.url);
  await page.focus("#keys a");
  await page.route("**/statistics/top*", (route) => route.fulfill({ json: { keys: [] } }));
  await page.getByText("No transaction in this window has a key").waitFor();
  equal(await page.evaluate(() => document.activeElement?.id), "top");
});

test("a watched key links to its page, which stops the live page until Back", async (context) => {
  const [service, key] = [await startService(context), "a&b #c?"];
  await service.record({ amount: 2, keys: [key] });
  const page = await open(context, `${service.url}/?${new URLSearchParams({ key })}`);
  await shows(page, "#sum", "2");
  const hungUp = page.waitForEvent("requestfailed", (request) => request.url().includes("/statistics/stream"));
  await page.locator("#key-page").click();
  await hungUp;
  await shows(page, "h1:focus", "Key");
  await shows(page, "[aria-current=page]", "Key");
  equal(await page.title(), "Key · realtime-statistic");
  deepEqual([...new URLSearchParams(new URL(page.url()).hash.replace("#/key?", ""))], [["key", key]]);
  await page.goBack();
  await service.record({ amount: 3, keys: [key] });
  await shows(page, "#sum", "5");
});

test("each of a key's currencies is named, and the one that is shown agrees with the sum", async (context) => {
  const service = await startService(context);
  const codes = ["AUD", "CAD", "CHF", "EUR", "GBP", "JPY", "USD"];
  for (const currency of codes) await service.record({ amount: 1, currency, keys: ["card"] });
  const page = await open(context, `${service.url}/?key=card&currency=EUR`);
  await shows(page, "#sum", "1");
  deepEqual(await page.locator("#currency-links b:first-child").allTextContents(), codes);
  await page.route("**/statistics/currencies*", () => {});
  await service.record({ amount: 4, currency: "EUR", keys: ["card"] });
  await shows(page, "#sum", "5");
  equal(await page.locator("#currency-links [aria-current=true]").textContent(), "EUR52\u202f×");
});
