// The page Denials.
import { deepEqual, equal } from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { assertAccessible, assertFits } from "./browser";
import { fill, letRefreshesPass, PHONE, press, SPEND, says, startConsole } from "./console";

/** Waits until these are the ids in the list. */
async function lists(page: Page, ids: string[]): Promise<void> {
  await page
    .locator(".denial")
    .first()
    .filter({ hasText: new RegExp(`id ${ids[0]}$`) })
    .waitFor();
  await page.locator(".denial").nth(ids.length).waitFor({ state: "detached" });
  deepEqual(await page.locator(".keys > span bdi").allTextContents(), ids);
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
  await says(page, "No denials yet");
  await service.call("PUT", "keys/card:9/block");
  await service.decide("fine", "450", ["card:1", "ip:1", "device:1"]);
  await service.decide("sum", "90071992547409.93", ["card:1"]);
  await service.decide("count", "1", ["ip:1"]);
  await service.decide("shadow", "1", ["card:2", "device:1"]);
  await service.decide("amount", "21", ["mcc:1"]);
  await service.decide("currency", "1", ["card:3"], "EUR");
  await service.decide("block", "1", ["card:9"]);
  await service.decide("keys", "1", ["fleet:1", "shop:2"]);
  await lists(page, ["keys", "block", "currency", "amount", "shadow", "count", "sum"]);
  for (const text of [
    "90 071 992 547 409.93 USD",
    "spend: over the limit of 500 USD in any hour. card:1 stood at 450 USD, with 50 USD left.",
    "tries: over the limit of 1 attempt in any hour. ip:1 stood at 2.",
    "cards (shadow): over the limit of 1 card in any hour. device:1 stood at 2.",
    "large: over the limit of 20 USD for one payment.",
    "spend: the payment is in EUR, and the limit is in USD.",
    "card:9 was blocked.",
    "fuel: the payment lacks a “driver” key that is required.",
    "shops: the payment lacks a key from the list of those allowed.",
    "shops: the payment has a key from the list of those denied.",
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

  // The denial must not be explained by a period that the control has only now.
  await service.call("PUT", "controls/spend", { ...SPEND, window: "2h", maxSum: "7" });
  await says(page, "over the limit of 500 USD. card:1");
  await page.getByRole("link", { name: "card:1" }).first().click();
  await says(page, "450 of 7 USD used");
});

test("the list can be paused and paged, and holds still under a selection or the focus", async (context) => {
  const service = await startConsole(context, [SPEND]);
  const deny = (id: number): Promise<unknown> => service.decide(`p${id}`, "501", ["card:1"]);
  const down = (from: number, count = 25): string[] => Array.from({ length: count }, (_, n) => `p${from - n}`);
  for (let id = 1; id <= 30; id++) await deny(id);
  const page = await service.visit("denials");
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

  await page.locator(".denial .amount").last().selectText();
  await says(page, "Held while you use the list");
  await deny(32);
  await letRefreshesPass(page);
  equal(await page.evaluate(() => getSelection()?.toString()), "501\u00a0USD");
  await lists(page, down(31));
  await page.evaluate(() => getSelection()?.removeAllRanges());
  await lists(page, down(32));

  await page.locator(".denial a").first().press("Tab");
  await deny(33);
  await letRefreshesPass(page);
  await lists(page, down(32));

  await press(page, "Older");
  await lists(page, down(7, 7));
  await press(page, "Newer");
  await lists(page, down(33));
});
