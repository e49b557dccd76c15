// Who may change what, and the record of who did.
import { deepEqual, equal } from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { assertAccessible, assertFits, open, shows, signIn } from "./browser";
import { dialog, differs, fill, PHONE, press, SPEND, says, startConsole } from "./console";
import { startService } from "./servers";

const TOKENS = ["--token", "wall:read:reader,desk:operator:agent,risk:admin:admin"];

const disabled = (page: Page): Promise<string[]> => page.locator("button:disabled").allTextContents();

test("buttons that a role cannot use are shown as such, and a mistyped token replaces none", async (context) => {
  const service = await startConsole(context, [SPEND], ...TOKENS);
  const page = await service.visit("key?key=card:1");
  await signIn(page, "reader");
  await says(page, "Your token has the role read. Blocking, overriding or resetting a key needs the role operator.");
  deepEqual(await disabled(page), ["Block", "Reset", "Erase", "Override"]);
  await assertAccessible(page);
  await press(page, "Use another token");
  await signIn(page, "agnet");
  await says(page, "That token was refused");
  await page.keyboard.press("Escape");
  await page.reload();
  await says(page, "wall (read)");
  await press(page, "Use another token");
  await signIn(page, "agent");
  await says(page, "Your token has the role operator. Erasing a key needs the role admin.");
  deepEqual(await disabled(page), ["Erase"]);
  await page.getByRole("link", { name: "Controls" }).click();
  await says(page.locator(".control"), "at most 500 USD");
  deepEqual(await disabled(page), ["New control", "To shadow", "Edit", "Delete"]);
});

test("a token that is refused while a form is open loses nothing that was typed", async (context) => {
  const service = await startConsole(context, [SPEND], ...TOKENS);
  const page = await service.visit("controls");
  await signIn(page, "admin");
  await press(page, "Edit: spend");
  await fill(page, { "Total amount": "600" });
  await page.route("**/controls/spend", (route) => route.continue({ headers: { authorization: "Bearer old" } }), {
    times: 1,
  });
  await press(page, "Save");
  await signIn(page, "admin");
  await says(dialog(page), "Nothing was changed");
  await press(page, "Save");
  await says(page.locator(".control"), "at most 600 USD");
});

test("changes show who made them, before and after, also on each control and key", async (context) => {
  const service = await startConsole(context, [{ ...SPEND, denyAny: ["mcc:1"] }], ...TOKENS);
  await service.call("PUT", "controls/spend", { ...SPEND, maxSum: "999999", denyAny: ["mcc:1", "mcc:2"] });
  await service.call("PUT", "keys/card:2/block");
  const page = await service.visit("key?key=card:1", PHONE);
  await signIn(page, "agent");
  await press(page, "Override: spend");
  await fill(page, { "Total amount in USD": "70" });
  await press(page, "Save");
  await says(page, "desk added an override of card:1 in spend.");
  await differs(page, "Total amount", "Not set", "70");
  equal(await page.locator(".change").count(), 1);
  await page.getByRole("link", { name: "spend" }).first().click();
  await says(page, "risk changed the control spend.");
  await differs(page, "Total amount", "500", "999 999");
  await shows(page, ".differences ins", "mcc:2");
  await page.getByRole("link", { name: "Changes", exact: true }).click();
  await says(page, "risk blocked card:2.");
  await assertFits(page);
  await assertAccessible(page);
  await fill(page, { "Kind of change": "block" });
  await press(page, "Filter");
  await page.locator(".change").nth(1).waitFor({ state: "detached" });
  await differs(page, "Block with no end", "Not set", "No reason given");
});

test("the demo has a hotel's hold, a company's limits, and temporary exceptions", async (context) => {
  const { url } = await startService(context, "--demo");
  const page = await open(context, url);
  for (const [route, ...texts] of [
    ["key?key=card:traveller", "1 350 of 2 000 USD used", "From the override of company:acme", "Raised by 450 USD."],
    ["key?key=company:acme", "1 350 of 10 000 USD used", "Override: 2 000 USD, with no end."],
    ["key?key=card:disputed", "After that: Blocked with no end. Reason: Too many chargebacks"],
    ["control?name=daily-spend", "Standing override beneath it: 250 000 USD"],
    ["payments?control=@block", "card:stolen was blocked. Reason: Reported stolen"],
    ["changes", "support blocked card:stolen."],
  ]) {
    await page.goto(`${url}/#/${route}`);
    for (const text of texts) await says(page, text);
  }
});
