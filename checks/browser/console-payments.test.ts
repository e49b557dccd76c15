// The page Payments.
import { deepEqual, equal } from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { assertAccessible, assertFits, shows } from "./browser";
import { fill, letRefreshesPass, PHONE, press, SPEND, says, startConsole } from "./console";

/** Waits until these are the ids in the list. */
async function lists(page: Page, ids: string[]): Promise<void> {
  await page
    .locator(".payment")
    .first()
    .filter({ hasText: new RegExp(`id ${ids[0]}$`) })
    .waitFor();
  await page.locator(".payment").nth(ids.length).waitFor({ state: "detached" });
  deepEqual(await page.locator(".keys .id bdi").allTextContents(), ids);
}

test("each denial gives its reason with figures, and can be found by key, id or control", async (context) => {
  const service = await startConsole(context, [
    SPEND,
    { name: "tries", per: "ip", window: "1h", maxCount: 1, counts: "attempts" },
    { name: "cards", per: "device", window: "1h", maxDistinct: { of: "card", max: 1 }, mode: "shadow" },
    { name: "large", when: ["mcc:1"], currency: "USD", maxAmount: "20" },
    { name: "fuel", when: ["fleet:1"], per: "driver", required: true },
    { name: "shops", when: ["fleet:1"], allowOnly: ["shop:1"], denyAny: ["shop:2"] },
  ]);
  const page = await service.visit("denials", PHONE);
  await says(page, "No payment matches");
  await service.call("PUT", "keys/card:9/block", { reason: "stolen" });
  await service.call("PUT", "keys/card:4/overrides/spend", { maxSum: "30" });
  await service.decide("fine", "450", ["card:1", "ip:1", "device:1"]);
  await service.decide("sum", "90071992547409.93", ["card:1"]);
  await service.decide("count", "1", ["ip:1"]);
  await service.decide("shadow", "1", ["card:2", "device:1"]);
  await service.decide("amount", "21", ["mcc:1"]);
  await service.decide("currency", "1", ["card:3"], "EUR");
  await service.decide("block", "1", ["card:9"]);
  await service.decide("keys", "1", ["fleet:1", "shop:2"]);
  await service.decide("own", "31", ["card:4"]);
  await lists(page, ["own", "keys", "block", "currency", "amount", "shadow", "count", "sum"]);
  for (const text of [
    "90 071 992 547 409.93 USD",
    "spend: over the limit of 500 USD in any hour. Without this one, card:1 stood at 450 USD, with 50 USD left.",
    "tries: over the limit of 1 attempt in any hour. With this one, ip:1 stood at 2.",
    "cards (shadow): over the limit of 1 card in any hour. With this one, device:1 stood at 2.",
    "large: over the limit of 20 USD for one payment.",
    "spend: the payment is in EUR, and the limit is in USD.",
    "card:9 was blocked. Reason: stolen",
    "over the limit of 30 USD in any hour, which an override set in place of 500.",
    "fuel: the payment lacks a “driver” key that is required.",
    "shops: the payment lacks a key from the list of those allowed (shop:1).",
    "shops: the payment has a key from the list of those denied (shop:2).",
  ])
    await says(page, text);
  equal(await page.getByText("Shadow: allowed").count(), 1);
  await assertFits(page);
  await assertAccessible(page);

  for (const [filters, id] of [
    [{ Control: "@block" }, "block"],
    [{ Control: "cards" }, "shadow"],
    [{ Control: "", "Payment id": "count" }, "count"],
  ] as const) {
    await fill(page, filters);
    await press(page, "Filter");
    await lists(page, [id]);
  }
  await fill(page, { "Payment id": "", Key: "card:1 " });
  await press(page, "Filter");
  await page.getByRole("link", { name: "Search without the spaces" }).click();
  await lists(page, ["sum"]);

  // A denial must not be explained by what a control or a block says only now.
  await service.call("PUT", "controls/spend", { ...SPEND, window: "2h", maxSum: "7", counts: "attempts" });
  await service.call("PUT", "keys/card:9/block", { reason: "found" });
  await page.goto(`${service.url}/#/payments?status=denied`);
  await page.reload();
  await says(page, "over the limit of 500 USD in any hour. Without this one, card:1");
  await says(page, "card:9 was blocked. Reason: stolen");
  await page.getByRole("link", { name: "card:1" }).first().click();
  await says(page, "of 7 USD used");
});

test("the list can be paused and paged, and holds still under a selection or the focus", async (context) => {
  const service = await startConsole(context, [SPEND]);
  const deny = (id: number): Promise<unknown> => service.decide(`p${id}`, "501", ["card:1"]);
  const down = (from: number, count = 25): string[] => Array.from({ length: count }, (_, n) => `p${from - n}`);
  for (let id = 1; id <= 30; id++) await deny(id);
  const page = await service.visit("payments");
  await page.clock.install();
  await page.reload();
  await lists(page, down(30));
  await assertAccessible(page);

  await press(page, "Pause");
  await deny(31);
  await letRefreshesPass(page);
  await lists(page, down(30));
  await press(page, "Resume");
  await lists(page, down(31));

  await page.locator(".payment .amount").last().selectText();
  await says(page, "Held while you use the list");
  await deny(32);
  await letRefreshesPass(page);
  equal(await page.evaluate(() => getSelection()?.toString()), "501\u00a0USD");
  await lists(page, down(31));
  await page.evaluate(() => getSelection()?.removeAllRanges());
  await lists(page, down(32));

  await page.locator(".payment a").first().press("Tab");
  await deny(33);
  await letRefreshesPass(page);
  await lists(page, down(32));

  // The link comes before the rows.
  await page.getByRole("button", { name: "Pause" }).press("Tab");
  await page.keyboard.press("Enter");
  await page.locator(".payment").nth(10).waitFor({ state: "detached" });
  const older = await page.locator(".keys .id bdi").allTextContents();
  equal(older.at(-1), "p1");
  await page.reload();
  await lists(page, older);
  await page.getByRole("link", { name: "Newer" }).first().click();
  await lists(page, down(33));
  await page.goBack();
  await lists(page, older);
  await page.goForward();

  await press(page, "Pause");
  await shows(page, "#status", "Held");
  await service.stop();
  await shows(page, "#status", "Disconnected");
});

test("a payment's history reads in words, and it is found by status, time and the limit that it used", async (context) => {
  const service = await startConsole(context, [SPEND]);
  const decide = (body: object): Promise<unknown> => service.call("POST", "decisions", { currency: "USD", ...body });
  const report = (route: string, body: object): Promise<unknown> => service.call("POST", `transactions/${route}`, body);
  await decide({ id: "taxi", amount: 20, keys: ["card:1"] });
  await report("void", { id: "taxi" });
  await decide({ id: "hotel", amount: 300, keys: ["card:1"], holdFor: "7d" });
  await decide({ id: "more", amount: 100, increments: "hotel" });
  await report("void", { id: "hotel", eventId: "r", amount: 50 });
  await report("capture", { id: "hotel", eventId: "c", amount: 120, final: false });
  await decide({ id: "fuel", amount: 900, keys: ["card:1"], allowPartial: true });
  await decide({ id: "late", amount: 5, keys: ["card:2"], force: true, timestamp: Date.now() - 600_000 });
  const page = await service.visit("payments", { timezoneId: "UTC" });
  await lists(page, ["late", "fuel", "hotel", "taxi"]);
  for (const text of [
    "Allowed 300 USD.",
    "Raised by 100 USD.",
    "Gave back 50 USD of the hold.",
    "Charged 120 USD, with more to come.",
    "The hold ends at",
    "Allowed 150 USD of the 900 USD that was asked.",
    "Forced 5 USD",
    "Voided.",
  ])
    await says(page, text);
  await assertAccessible(page);
  const earlier = new Date(Date.now() - 300_000).toISOString().slice(0, 16);
  for (const [filters, ids] of [
    [{ Status: "held" }, ["hotel"]],
    [{ Status: "voided" }, ["taxi"]],
    [{ Status: "", To: earlier }, ["late"]],
    [{ To: "", From: earlier }, ["fuel", "hotel", "taxi"]],
  ] as [Record<string, string>, string[]][]) {
    await fill(page, filters);
    await press(page, "Filter");
    await lists(page, ids);
  }
  await page.getByRole("link", { name: "card:1" }).first().click();
  await page.getByRole("link", { name: /500\sof 500\sUSD used/ }).click();
  await says(page, "These payments make up what card:1 has used of spend");
  deepEqual(await page.locator(".payment .amount").allTextContents(), ["150\u00a0USD", "350\u00a0USD"]);
});

test("with a key and a control, a count shows real amounts, and a denial names the override's list and zone", async (context) => {
  const control = { name: "few", per: "card", inheritFrom: ["team"], window: { calendar: "year" }, maxCount: 1 };
  const service = await startConsole(context, [control]);
  await service.call("PUT", "keys/team:a/overrides/few", { denyAny: ["mcc:5411"], timeZone: "Asia/Tokyo" });
  await service.decide("first", "42", ["card:1", "team:a"]);
  await service.decide("second", "7", ["card:1", "team:a", "mcc:5411"]);
  const page = await service.visit("payments?key=card:1&control=few");
  await lists(page, ["first"]);
  await shows(page, ".payment .amount", "42 USD");
  await fill(page, { Status: "denied" });
  await press(page, "Filter");
  await lists(page, ["second"]);
  await says(page, "over the limit of 1 payment a year, Tokyo time.");
  await says(page, "those denied (mcc:5411), which the override of team:a set.");
  equal(await page.getByText("make up what").count(), 0);
});

test("the largest amounts fit every page", async (context) => {
  const most = "999999999999999999.999999999";
  const service = await startConsole(context, [{ ...SPEND, maxSum: most, otherCurrencies: "ignore" }]);
  await service.call("PUT", "keys/card:1/overrides/spend", { maxSum: most });
  for (const [id, currency] of Object.entries({ a: "USD", b: "USD", c: "EUR", d: "EUR" }))
    await service.decide(id, most, ["card:1"], currency);
  const page = await service.visit("");
  for (const path of ["?key=card:1", "#/payments", "#/key?key=card:1", "#/control?name=spend", "#/changes"]) {
    await page.goto(`${service.url}/${path}`);
    await page.locator("#keys b, .payment, .change").first().waitFor();
    for (const width of [320, 820]) {
      await page.setViewportSize({ width, height: 800 });
      await assertFits(page);
      const overflowing = await page
        .locator(".card, .payment > *, #keys a, #currency-links a")
        .evaluateAll((all) => all.filter((own) => own.scrollWidth > own.clientWidth + 1).map((own) => own.textContent));
      deepEqual(overflowing, [], `${path} at ${width}`);
    }
  }
});
