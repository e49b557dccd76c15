// The page Key.
import { deepEqual, equal } from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, assertFits } from "./browser";
import {
  DAILY_SPEND,
  dialog,
  faults,
  fill,
  type Json,
  letRefreshesPass,
  PHONE,
  press,
  SPEND,
  says,
  startConsole,
} from "./console";

const route = (key: string): string => `key?${new URLSearchParams({ key })}`;

test("a key shows what is used and left, when that resets, and every currency", async (context) => {
  const spend = { ...SPEND, otherCurrencies: "ignore", maxCount: 3 };
  const service = await startConsole(context, [spend, { ...DAILY_SPEND, otherCurrencies: "ignore" }]);
  const page = await service.visit("key", PHONE);
  await says(page, "No key is blocked");
  await assertAccessible(page);
  await fill(page, { Key: "card:1 " });
  await press(page, "Look up");
  await page.getByRole("link", { name: "Look it up without" }).click();
  await says(page, "Nothing is on record for this key");
  await service.decide("a", "420.5", ["card:1"]);
  await service.decide("b", "900719925474099.123456789", ["card:1"], "EUR");
  const card = page.locator("[data-name=spend]");
  for (const text of ["420.50 of 500 USD used", "79.50 USD left", "1 of 3 payments used", "Back to zero by"])
    await says(card, text);
  await says(page.locator("[data-name=daily-spend]"), "Resets at");
  await says(page.locator("[data-name=EUR]"), "Total 900 719 925 474 099.123456789");
  await says(page.locator("[data-name=USD]"), "Total 420.50");
  await assertFits(page);
  await assertAccessible(page);
});

test("an override is given, changed and removed", async (context) => {
  const service = await startConsole(context, [{ ...SPEND, maxCount: 3 }]);
  const overrides = async (): Promise<unknown> => (await service.call("GET", "controls/spend/overrides")).overrides;
  const page = await service.visit(route("card:1"), { timezoneId: "Asia/Tokyo" });
  await press(page, "Override: spend");
  await fill(page, { "Total amount in USD": "2 000,50", Until: "2001-01-01T09:00" });
  await press(page, "Save");
  await faults(page, "Until", "has passed already");
  await assertAccessible(page, "dialog.question");
  await fill(page, { Until: "2099-01-01T09:00" });
  await press(page, "Save");
  await says(page, "Temporary override: 2 000.50 USD, until 1 Jan 2099, 09:00:00.");
  await press(page, "Change override: spend");
  await fill(page, { "Number of payments": "9" });
  await press(page, "Save");
  await says(page, "0 of 9 payments used");
  deepEqual(await overrides(), [{ key: "card:1", maxSum: "2000.5", maxCount: 9, until: "2099-01-01T00:00:00Z" }]);
  await assertAccessible(page);
  await press(page, "Remove override: spend");
  await press(page, "Remove");
  await says(page, "0 of 500 USD used");
  deepEqual(await overrides(), []);
});

test("a temporary block or override shows on top of the standing one, and is removed alone", async (context) => {
  const service = await startConsole(context, [SPEND]);
  const until = "2099-01-01T00:00:00Z";
  await service.call("PUT", "keys/card:1/block", { reason: "abroad", until });
  await service.call("PUT", "keys/card:1/overrides/spend", { maxSum: "200" });
  await service.call("PUT", "keys/card:1/overrides/spend", { maxSum: "900", until });
  const page = await service.visit(route("card:1"), { ...PHONE, timezoneId: "UTC" });
  await says(page, "Blocked until 1 Jan 2099, 00:00:00. Reason: abroad");
  await press(page, "Block");
  await fill(page, { Reason: "stolen" });
  await press(dialog(page), "Block");
  await says(page.locator(".subject"), "After that: Blocked with no end. Reason: stolen");
  await says(page, "From this key’s temporary override");
  await says(page, "Temporary override: 900 USD, until 1 Jan 2099");
  await press(page, "Change standing override: spend");
  await fill(page, { "Total amount in USD": "250" });
  await press(page, "Save");
  await says(page, "Standing override beneath it: 250 USD, with no end.");
  await says(page, "0 of 900 USD used");
  await assertFits(page);
  await assertAccessible(page);

  await press(page, "Remove temporary override: spend");
  await press(dialog(page), "Remove");
  await says(page, "0 of 250 USD used");
  await says(page, "From this key’s standing override");
  await press(page, "Lift temporary block");
  await press(dialog(page), "Lift temporary block");
  await page.locator(".subject .layers", { hasText: /^Blocked with no end. Reason: stolen$/ }).waitFor();
});

test("a key of odd characters is blocked, freed, reset and erased, and stays text", async (context) => {
  const key = `card:../a b+%2F?#&<img src=x onerror=alert(1)>${"é".repeat(80)}`;
  const service = await startConsole(context, [SPEND]);
  const denials = async (): Promise<number> =>
    (await service.call<{ denials: Json[] }>("GET", "denials")).denials.length;
  await service.decide("a", "100", [key]);
  const page = await service.visit(route(key), PHONE);
  const confirm = async (action: string, warning: string): Promise<void> => {
    await press(page, action);
    await says(dialog(page), warning);
    await assertAccessible(page, "dialog.question");
    await press(dialog(page), action);
  };
  await press(page, "Block");
  await fill(page, { Reason: "<b>stolen</b>" });
  await press(dialog(page), "Block");
  await says(page, "Reason: <b>stolen</b>");
  deepEqual((await service.decide("b", "1", [key])).blockedKeys, [key]);
  await says(page, `${key} was blocked.`);
  await assertFits(page);
  await page.getByRole("link", { name: "Key", exact: true }).click();
  await says(page, "Blocked keys");
  await page.getByRole("link", { name: key }).click();

  await press(page, "Erase");
  await says(page, "lift its block first");
  await confirm("Lift block", "allowed again");
  await says(page, "Not blocked");
  await says(page, "100 of 500 USD used");
  await confirm("Reset", "cannot be undone");
  await says(page, "500 USD left");
  equal(await denials(), 1);
  await confirm("Erase", "every denial that has it");
  await says(page, "The key is erased.");
  equal(await denials(), 0);
  equal(await page.locator("main img").count(), 0);
});

test("a key that no path can hold has traffic but no actions, and one that is too long says so", async (context) => {
  const service = await startConsole(context, [SPEND]);
  await service.decide("a", "7", [".", ".."]);
  for (const key of [".", ".."]) {
    const page = await service.visit(route(key));
    await says(page, "Total 7");
    await says(page, "Use curl");
    equal(await page.locator(".actions button").count(), 0);
  }
  await says(await service.visit(route("k".repeat(257))), "256 characters");
});

test("selected text goes on changing, and a slow click lands", async (context) => {
  const service = await startConsole(context, [SPEND]);
  const page = await service.visit(route("card:1"));
  await page.clock.install();
  await page.reload();
  await page.getByText("500 USD left").selectText();
  await service.decide("a", "100", ["card:1"]);
  await says(page, "100 of 500 USD used");
  await says(page, "400 USD left");
  await page.getByText("Not blocked").selectText();
  await service.call("PUT", "keys/card:1/block");
  await page.locator(".badge", { hasText: /^Blocked$/ }).waitFor();

  // The block would add a line, and so move the button.
  await page.getByRole("button", { name: "Override: spend" }).hover();
  await page.mouse.down();
  await service.call("PUT", "keys/card:1/block", { reason: "stolen ".repeat(70) });
  await letRefreshesPass(page);
  await page.mouse.up();
  await says(dialog(page), "Override spend");
});

test("a card's limits show its company's, from its latest payment or a key that is typed", async (context) => {
  const service = await startConsole(context, [{ ...SPEND, inheritFrom: ["company"], maxAmount: "400" }]);
  await service.call("PUT", "keys/company:7/overrides/spend", { maxSum: "5000", denyAny: ["mcc:7995"] });
  await service.decide("a", "100", ["card:1", "company:7"]);
  const page = await service.visit(route("card:1"));
  const card = page.locator(".standing");
  await says(page, "For a payment that also has company:7, as its latest did.");
  await says(card.locator(".usage", { hasText: "used" }), "From the override of company:7");
  await says(card.locator(".usage", { hasText: "in one payment" }), "From the control");
  await says(card, "In force: never with mcc:7995");
  await service.call("PUT", "keys/company:7/block", { reason: "unpaid" });
  await says(page, "Its payments with company:7 are denied, since that key is blocked.");
  await fill(page, { "Together with": "company:8" });
  await press(page, "Look up");
  await says(card, "100 of 500 USD used");
});

test("a mistyped key is not said to be erased, and a quiet one is not said to be mistyped", async (context) => {
  const service = await startConsole(context, [SPEND]);
  const timestamp = Date.now() - 7_200_000;
  await service.call("POST", "decisions", { id: "a", amount: 1, keys: ["card:ab"], force: true, timestamp });
  const page = await service.visit(route("card:ab"));
  await says(page, "No payments in this time.");
  equal(await page.getByText("must match exactly").count(), 0);
  await fill(page, { Key: "card:AB" });
  await press(page, "Look up");
  await says(page, "Nothing is on record");
  await press(page, "Erase");
  await says(dialog(page), "Nothing is on record");
  await press(dialog(page), "Erase");
  await says(page, "Nothing was on record to erase.");
});
