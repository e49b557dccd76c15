// The page Controls.
import { deepEqual, equal } from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, assertFits } from "./browser";
import {
  accept,
  DAILY_SPEND,
  dialog,
  faults,
  fill,
  type Json,
  PHONE,
  press,
  refreshed,
  SPEND,
  says,
  startConsole,
} from "./console";

const POLICY = {
  ...SPEND,
  name: "policy",
  window: { calendar: "quarter", startDay: 15 },
  required: true,
  allowOnly: ["mcc:3000..3999", "mcc:7011", "land:US"],
  denyAny: ["mcc:3500"],
  resetWhen: ["auth:pin"],
  warnAt: "0.8",
  inheritFrom: ["team", "company"],
};

const SHAPES: [Json, ...string[]][] = [
  [DAILY_SPEND, "Each card: at most 500 USD a day, New York time.", "Payments in other currencies are denied."],
  [
    { name: "attempts", per: "ip", window: "60s", maxCount: 5, counts: "attempts" },
    "Each ip: at most 5 attempts in any minute.",
    "Denied and voided payments count too.",
  ],
  [
    { name: "distinct", per: "device", window: "30d", maxDistinct: { of: "card", max: 3 } },
    "Each device: at most 3 different cards in any 30 days.",
  ],
  [
    { name: "gambling", when: ["mcc:1", "land:US", "mcc:2", "a", "b"], unless: ["tier:vip", "<i>"], maxAmount: "0.5" },
    "Any one payment: at most 0.50.",
    "Only for payments with mcc:1 or mcc:2, and with land:US, and with a, and with b.",
    "Not for payments with tier:vip or <i>.",
    "Payments that have a currency are denied.",
  ],
  [
    {
      name: "whole",
      window: { calendar: "month" },
      currency: "EUR",
      otherCurrencies: ["GBP", "USD"],
      maxSum: "900719925474099.123456789",
      maxCount: 0,
      maxDistinct: { of: "address", max: 2 },
      maxAmount: "20",
      mode: "shadow",
    },
    "All payments together: at most 900 719 925 474 099.123456789 EUR, 0 payments and 2 different “address” keys a month, UTC; at most 20 EUR in one payment.",
    "Payments in GBP and USD are ignored, and the rest in other currencies would be denied.",
  ],
  [
    POLICY,
    "Each card: at most 500 USD a quarter from day 15, UTC; only with mcc:3000..3999 or mcc:7011, and with land:US; never with mcc:3500; a payment must have a “card” key.",
    "A payment with auth:pin passes, and starts the count again.",
    "Warns from 80% of a limit.",
    "Overrides of a payment's team, then its company apply too.",
  ],
  [{ name: "once", per: "card", window: { calendar: "lifetime" }, maxCount: 1 }, "Each card: at most 1 payment ever."],
  [{ name: "casinos", denyAny: ["mcc:7995"] }, "Any one payment: never with mcc:7995."],
];

test("every shape of control reads as a sentence, on a phone too", async (context) => {
  const service = await startConsole(
    context,
    SHAPES.map(([control]) => control),
  );
  const page = await service.visit("controls", PHONE);
  for (const [{ name }, ...texts] of SHAPES)
    for (const text of texts) await says(page.locator(`[data-name=${name}]`), text);
  await assertFits(page);
  await assertAccessible(page);
  await press(page, "Edit: whole");
  equal(await dialog(page).evaluate((own) => own.scrollWidth - own.clientWidth), 0);
  await assertAccessible(page, "dialog.question");
});

test("a control is created, with each fault at its field, and never over another", async (context) => {
  const service = await startConsole(context, []);
  const page = await service.visit("controls");
  await says(page, "No controls yet");
  await press(page, "New control");
  await fill(page, { Name: "Spend", "Kind of key": "card", "Total amount": "$5", Currency: "usd" });
  await press(page, "Create");
  await faults(page, "Name", "a-z, 0-9");
  await fill(page, { Name: "spend" });
  await press(page, "Create");
  await faults(page, "Total amount", "currency symbol");
  await assertAccessible(page, "dialog.question");

  await service.call("PUT", "controls/spend", SPEND);
  await fill(page, { Name: "spend", "Total amount": "7" });
  await press(page, "Create");
  await faults(page, "Name", "already a control named spend");
  await fill(page, { Name: "weekly", Length: "400", Unit: "d" });
  await press(page, "Create");
  await faults(page, "Length", "too long");
  await fill(page, { "Counted over": "week", "Time zone": "Europe/Berlin" });
  await says(dialog(page), "Each card: at most 7 USD a week, Berlin time.");
  await press(page, "Create");
  await says(page, "Created weekly.");
  const stored = await service.call<Json[]>("GET", "controls");
  deepEqual(
    stored.map(({ name, maxSum, mode, version }) => [name, maxSum, mode, version]),
    [
      ["spend", "500", "enforce", 1],
      ["weekly", "7", "shadow", 1],
    ],
  );
});

test("a namesake that is created at the last moment is not overwritten", async (context) => {
  const service = await startConsole(context, []);
  const page = await service.visit("controls");
  await press(page, "New control");
  await fill(page, { Name: "spend", "Number of payments": "1" });
  await page.route("**/controls/spend", async (route) => {
    if (route.request().method() === "PUT") await service.call("PUT", "controls/spend", SPEND);
    await route.continue();
  });
  await press(page, "Create");
  await faults(page, "Name", "already a control named spend");
  equal((await service.call("GET", "controls/spend")).maxSum, "500");
});

test("an amount is stored as it was meant, or refused", async (context) => {
  const service = await startConsole(context, [SPEND]);
  const page = await service.visit("controls");
  for (const [typed, meant] of [
    [" 1 000 ", "1000"],
    ["12,5", "12.5"],
    ["1,234.56", "1234.56"],
    ["1.234.567,89", "1234567.89"],
    ["2\u202f000,125", "2000.125"],
    ["900719925474099.123456789", "900719925474099.123456789"],
  ]) {
    await press(page, "Edit: spend");
    await fill(page, { "Total amount": typed });
    await press(page, "Save");
    await says(page, "Saved spend.");
    equal((await service.call("GET", "controls/spend")).maxSum, meant);
  }
  await press(page, "Edit: spend");
  for (const [typed, fault] of [
    ["1,000", "“1,000” can be read in two ways"],
    ["12 34", "no comma, space"],
    ["2.500", "“2.500” can be read in two ways"],
    ["1,2,3", "no comma, space"],
  ]) {
    await fill(page, { "Total amount": typed });
    await press(page, "Save");
    await faults(page, "Total amount", fault);
  }
});

test("editing a control or an override keeps the fields that are left alone", async (context) => {
  const service = await startConsole(context, [POLICY]);
  const [path, until] = ["keys/card:1/overrides/policy", "2099-01-01T00:00:00Z"];
  const standing = { maxSum: "7", allowOnly: ["mcc:1"], denyAny: [], startDay: 31, timeZone: "Asia/Tokyo" };
  await service.call("PUT", path, standing);
  await service.call("PUT", path, { denyAny: ["mcc:2"], until });
  const before = await service.call("GET", "controls/policy");
  const page = await service.visit("controls");
  await press(page, "Edit: policy");
  await fill(page, { "Total amount": "600", "Time zone": "Europe/Berlin" });
  await press(page, "Save");
  await says(page, "Saved policy.");
  const window = { ...POLICY.window, timeZone: "Europe/Berlin" };
  const after = await service.call("GET", "controls/policy");
  deepEqual(after, { ...before, maxSum: "600", window, version: 2, countingSince: after.countingSince });

  const key = await service.visit("key?key=card:1");
  for (const [action, sum, words] of [
    ["Change override", "9", "Temporary override: 9 USD and never with mcc:2, until"],
    ["Change standing override", "8", "8 USD, only with mcc:1, no denied keys, periods from day 31 and Tokyo time"],
  ]) {
    await press(key, `${action}: policy`);
    await fill(key, { "Total amount in USD": sum });
    await press(key, "Save");
    await says(key, words);
  }
  const expected = { maxSum: "9", denyAny: ["mcc:2"], until, standing: { ...standing, maxSum: "8" } };
  deepEqual(await service.call("GET", path), expected);
});

test("another period is counted from history, and says so while that lasts", async (context) => {
  const service = await startConsole(context, [SPEND]);
  await service.decide("a", "450", ["card:1"]);
  const page = await service.visit("controls");
  // No ledger of a test takes five seconds to count.
  await page.route(/\/controls(\/spend)?$/, async (route) => {
    if (route.request().url().endsWith("/statistics/controls")) return route.continue();
    const response = await route.fetch();
    const slow = (own: Json): Json => (own.version === 2 ? { ...own, state: "counting", progress: 40 } : own);
    const body = await response.json();
    const status = route.request().method() === "PUT" && response.ok() ? 202 : response.status();
    await route.fulfill({ response, status, json: Array.isArray(body) ? body.map(slow) : slow(body) });
  });
  await press(page, "Edit: spend");
  await fill(page, { "Counted over": "lifetime" });
  await press(page, "Save");
  await says(page, "Saved spend.");
  await says(page.locator(".control"), "at most 500 USD ever.");
  await says(page.locator(".control"), "Not in force yet: counting past payments, 40% done.");
  equal((await service.call<{ controls: Json[] }>("GET", "keys/card:1")).controls[0].sum, "450");
  await press(page, "To shadow: spend");
  await press(dialog(page), "Move to shadow");
  await says(page, "spend is now in shadow.");
  await page.unrouteAll({ behavior: "wait" });
});

test("counters that the ledger cannot fill are reset only after a warning", async (context) => {
  const service = await startConsole(context, [SPEND], "--correction-period", "1ms", "--id-retention", "1ms");
  const used = async (): Promise<unknown> =>
    (await service.call<{ controls: Json[] }>("GET", "keys/card:1")).controls[0].sum;
  await service.decide("a", "450", ["card:1"]);
  const page = await service.visit("controls");
  await press(page, "Edit: spend");
  await fill(page, { Length: "2" });
  await press(page, "Save");
  await says(page, "Every card starts again from zero");
  await assertAccessible(page, "dialog.question");
  await press(page, "Save");
  await says(dialog(page), "tick its box");
  equal(await used(), "450");
  await accept(page, "Reset the counters");
  await press(page, "Save");
  await says(page.locator(".control"), "in any 2 hours");
  equal(await used(), "0");
});

test("what could be misread is refused at its field", async (context) => {
  const service = await startConsole(context, [SPEND]);
  await service.call("PUT", "keys/card:1/overrides/spend", { maxSum: "5000" });
  const page = await service.visit("controls");
  await press(page, "Edit: spend");
  for (const [label, typed, fault, right] of [
    ["Denied keys", "mcc:7995 7800", "looks like several keys", ""],
    ["Only with these keys", "mcc:1 or mcc:2", "looks like several keys", "shop:Store 24"],
    ["Length", "1.500", "whole number", "1"],
    ["Currency", "JPY", "cannot change while overrides have amounts", "USD"],
  ]) {
    await fill(page, { [label]: typed });
    await press(page, "Save");
    await faults(page, label, fault);
    await fill(page, { [label]: right });
  }
  await press(page, "Save");
  await says(page, "Only for payments with shop:Store 24.");
});

test("a sliding day is not worded as a calendar day", async (context) => {
  const service = await startConsole(context, [{ ...SPEND, window: "24h" }]);
  await says((await service.visit("controls")).locator(".control"), "in any 24 hours");
});

test("by keyboard, a control is promoted and deleted, and a refresh keeps the focus", async (context) => {
  const service = await startConsole(context, [{ ...SPEND, mode: "shadow" }]);
  const page = await service.visit("controls");
  await page.getByRole("button", { name: "Enforce: spend" }).focus();
  for (const [id, amount] of Object.entries({ a: "1", b: "1", c: "1", d: "600" }))
    await service.decide(id, amount, ["card:1"]);
  await says(page, "Exceeded 1 time");
  await says(page, "25%");
  await page.keyboard.press("Enter");
  await dialog(page).getByRole("button", { name: "Enforce" }).press("Enter");
  await says(page, "spend is now enforced.");
  equal((await service.decide("e", "1", ["card:1"])).allowed, false);
  await refreshed(page, "/statistics/controls");
  await assertAccessible(page);

  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await says(dialog(page), "cannot be undone");
  await service.call("PUT", "controls/spend", { ...SPEND, maxSum: "9" });
  await press(dialog(page), "Delete");
  await says(dialog(page), "Someone else changed this control");
  await says(dialog(page), "at most 9 USD");
  await accept(page, "I have read their change");
  await press(dialog(page), "Delete");
  await says(page, "No controls yet");
  equal(await page.evaluate(() => document.activeElement?.id), "page");
});

test("among 1,000 controls, one can be found", async (context) => {
  const controls = Array.from({ length: 1000 }, (_, n) => ({ ...SPEND, name: `c${n}`, when: [`shop:${n}x`] }));
  const service = await startConsole(context, controls);
  const page = await service.visit("controls");
  await page.getByRole("link", { name: "Next" }).first().click();
  await page.reload();
  await says(page, "51 to 100 of 1 000 controls");
  await fill(page, { "Find a control": "SHOP:987x" });
  await says(page, "1 control");
  deepEqual(await page.locator(".control h2").allTextContents(), ["c987"]);
  await (await service.visit("key?key=card:1")).locator(".standing").first().waitFor();
});

test("every field of a control and of an override can be typed, and faults use the form's words", async (context) => {
  const service = await startConsole(context, []);
  const page = await service.visit("controls");
  await press(page, "New control");
  await fill(page, { Name: "policy", Mode: "enforce", "Without such a key": "deny", "Counted over": "quarter" });
  await fill(page, { "Start day": "15", "Time zone": "UTC", "Total amount": "500", Currency: "USD" });
  await press(page, "Create");
  await faults(page, "Without such a key", "This needs a kind of key: name");
  await fill(page, {
    "Kind of key": "card",
    "Allowed keys": "mcc:3000..3999 mcc:7011,\nland:US",
    "Denied keys": "mcc:7011",
    "Start again with these keys": "auth:pin",
    "Warn from": "0.8",
    "Overrides also from": "team, company",
  });
  await press(page, "Create");
  await faults(page, "Warn from", "such as 80");
  await fill(page, { "Warn from": "80 %" });
  await press(page, "Create");
  await faults(page, "Denied keys", "among the allowed keys too");
  await fill(page, { "Denied keys": "mcc:3500" });
  await press(page, "Create");
  await says(page, "Created policy.");
  await service.call("PUT", "controls/twin", { ...POLICY, name: "twin" });
  const [typed, twin] = await service.call<Json[]>("GET", "controls");
  deepEqual(typed, { ...twin, name: "policy", countingSince: typed.countingSince });

  const key = await service.visit("key?key=company:7");
  await press(key, "Override: policy");
  await fill(key, { "Allowed keys": "shop:Joe's Bar", "While that list is empty": "none", "Start day": "31" });
  await fill(key, { "Time zone": "Asia/Tokyo" });
  await press(key, "Save");
  await says(key, "has its own limits");
  const expected = { allowOnly: ["shop:Joe's Bar"], denyAny: [], startDay: 31, timeZone: "Asia/Tokyo" };
  deepEqual(await service.call("GET", "keys/company:7/overrides/policy"), expected);
  await page.getByRole("link", { name: "policy", exact: true }).click();
  await says(page.locator(".keyed", { hasText: "company:7" }), "periods from day 31 and Tokyo time, with no end.");
  await assertAccessible(page);
});
