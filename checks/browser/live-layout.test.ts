// The live page is legible on every screen, and to assistive technology.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { execSync } from "node:child_process";
import { test } from "node:test";
import { assertAccessible, assertFits, open, shows } from "./browser";
import { startService } from "./servers";

const PHONE = { viewport: { width: 390, height: 740 }, hasTouch: true };

test("amounts stay on one line and inside their cards, and keys show in full", async (context) => {
  const service = await startService(context);
  const keys = ["1", "2"].map((end) => `merchant:${"0123456789".repeat(6)}${end}`);
  await service.record({ amount: "900719925474099.123456789", keys });
  await service.record({ amount: "285585.61", keys: ["card"] });
  const page = await open(context, service.url);
  await page.locator("#keys li").nth(2).waitFor();
  await page.locator("#p50", { hasText: "28" }).waitFor();
  for (const width of [320, 390, 1280]) {
    await page.setViewportSize({ width, height: 800 });
    await assertFits(page);
    const faults = await page.locator(".figure, #keys b, #keys bdi").evaluateAll((targets) =>
      targets.flatMap((target) => {
        const text = document.createRange();
        text.selectNodeContents(target);
        const box = text.getBoundingClientRect();
        const size = Number.parseFloat(getComputedStyle(target).fontSize);
        const isWrapped = target.matches(":not(bdi, :has(span))") && box.height > 1.8 * size;
        const isCut = box.right > target.getBoundingClientRect().right + 1;
        return isWrapped || isCut || size < 12 ? [`${target.textContent}: ${[isWrapped, isCut, size]}`] : [];
      }),
    );
    deepEqual(faults, [], `at ${width} pixels`);
  }
});

test("axis labels for the smallest amounts stay inside the chart", async (context) => {
  const service = await startService(context);
  await service.record({ amount: "0.000000001" });
  const page = await open(context, service.url, PHONE);
  await shows(page, "#chart text", "1e-9");
  const starts = await page.evaluate(() =>
    [...document.querySelectorAll<SVGTextElement>("#chart text")].map((label) => label.getBBox().x),
  );
  ok(Math.min(...starts) >= 0, `they start at ${starts}`);
});

test("on a phone, a tap on a top key shows its figures, and a tap on a bar reads it", async (context) => {
  const service = await startService(context);
  await service.record({ amount: 7, keys: ["card"] });
  await service.record({ amount: 1 });
  const page = await open(context, service.url, PHONE);
  await page.locator("#keys a").tap();
  await shows(page, "#sum", "7");
  const sum = await page.locator("#total:focus").boundingBox();
  ok(sum && sum.y >= 0 && sum.y + sum.height < PHONE.viewport.height, `the sum is at ${sum?.y}`);
  await page.locator("#chart rect").first().waitFor({ state: "attached" });
  await page.locator("#plot").tap();
  match(await page.locator("#readout").innerText(), /sum\s.+ count/);
});

test("a percentile shows only once it has enough transactions", async (context) => {
  const service = await startService(context);
  for (const amount of [12, 12, 12, 12, 5000]) await service.record({ amount });
  const page = await open(context, service.url);
  await shows(page, "#p90", "needs 10 transactions");
  await shows(page, "#p99", "needs 100 transactions");
  for (let more = 0; more < 5; more++) await service.record({ amount: 12 });
  // The server's percentiles are within 1%.
  await page.locator("#p90", { hasText: /^(11\.9|12)/ }).waitFor();
  await shows(page, "#p95", "needs 20 transactions");
});

for (const colorScheme of ["light", "dark"] as const) {
  for (const width of [320, 1280]) {
    test(`axe passes in ${colorScheme} at ${width} pixels: empty, filled by its command, and offline`, async (context) => {
      const service = await startService(context);
      const page = await open(context, service.url, { colorScheme, viewport: { width, height: 800 } });
      const command = await page.locator("#hint-command:visible").innerText();
      await assertAccessible(page);
      await assertFits(page);
      execSync(command, { stdio: "pipe", env: { PATH: process.env.PATH } });
      await service.record({ amount: "1.234", currency: "USD", keys: ["card:81"] });
      await page.goto(`${service.url}/?key=card:81&currency=EUR`);
      await shows(page, "#keys b", "12.30");
      equal(await page.locator("#currency-links a").count(), 2);
      await assertAccessible(page);
      await service.stop();
      await shows(page, "#status", "Disconnected");
      await assertAccessible(page);
    });
  }
}

test("over days, the chart's readout has a date, and each label stands at the reader's midnight", async (context) => {
  const service = await startService(context, "--retention", "8d", "--window", "7d", "--resolution", "1m");
  await service.record({ amount: 1 });
  const page = await open(context, service.url, { timezoneId: "America/Los_Angeles" });
  const label = page.locator("#chart .time", { hasText: /^\d+ [A-Z]/ }).nth(2);
  await label.scrollIntoViewIfNeeded();
  const [date, box] = [await label.textContent(), await label.boundingBox()];
  ok(box);
  // A bar is six hours, and an hour about four pixels.
  for (const [shift, isThatDay] of [
    [35, true],
    [-15, false],
  ] as const) {
    await page.mouse.move(box.x + box.width / 2 + shift, box.y - 50);
    const start = new RegExp(isThatDay ? `^${date}, 0[45]:` : `^(?!${date},).+, 1[67]:`);
    await page.locator("#readout", { hasText: start }).waitFor();
  }
});
