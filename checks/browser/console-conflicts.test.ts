// No change is lost, overwritten unseen, or made after it was cancelled.
import { deepEqual, equal } from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, shows } from "./browser";
import { accept, DAILY_SPEND, dialog, differs, fill, press, refreshed, SPEND, says, startConsole } from "./console";

const READ = "I have read their change";

test("two edits of one control are both kept, and no double click passes the conflict", async (context) => {
  const window = { calendar: "month", timeZone: "UTC" };
  const control = { ...DAILY_SPEND, window, maxAmount: "1.125", description: " two\r\nlines ", unless: ["note:a\nb"] };
  const service = await startConsole(context, [{ ...control, denyAny: ["mcc:1", "mcc:2"] }]);
  const page = await service.visit("controls");
  await press(page, "Edit: daily-spend");
  await fill(page, { "Denied keys": "mcc:2\nmcc:3", "Start day": "15", "Number of payments": "1,000" });
  const change = { denyAny: ["mcc:1", "mcc:2", "mcc:9"], window: { ...window, timeZone: "Asia/Tokyo" }, maxCount: 7 };
  const theirs = await service.call("PUT", "controls/daily-spend", { ...control, ...change });
  await page.getByRole("button", { name: "Save" }).dblclick({ delay: 150 });
  await says(dialog(page), "Someone else changed this control");
  await press(page, "Save");
  await says(dialog(page), "tick its box");
  await differs(page, "Denied keys", "mcc:1, mcc:2", "mcc:1, mcc:2, mcc:9");
  await differs(page, "Time zone", "UTC", "Asia/Tokyo");
  await differs(page, "Number of payments", "Not set", "7");
  await assertAccessible(page, "dialog.question");
  deepEqual(await service.call("GET", "controls/daily-spend"), theirs);

  await accept(page, READ);
  await press(page, "Save");
  await says(page, "Saved daily-spend.");
  const both = await service.call("GET", "controls/daily-spend");
  deepEqual(both, {
    ...theirs,
    denyAny: ["mcc:2", "mcc:9", "mcc:3"],
    window: { ...change.window, startDay: 15 },
    maxCount: 1000,
    version: 3,
    countingSince: both.countingSince,
  });
});

test("someone else's block is neither replaced nor lifted unseen", async (context) => {
  const service = await startConsole(context, [SPEND]);
  const reason = async (): Promise<unknown> => (await service.call("GET", "keys/card:1/block")).reason;
  const page = await service.visit("key?key=card:1");
  await press(page, "Block");
  await fill(page, { Reason: "Lost at home" });
  await service.call("PUT", "keys/card:1/block", { reason: "Reported stolen" });
  await press(dialog(page), "Block");
  await differs(dialog(page), "Block with no end", "Not set", "Reported stolen");
  await page.keyboard.press("Escape");
  equal(await reason(), "Reported stolen");

  await press(page, "Change block");
  await fill(page, { Reason: "Lost at home" });
  await press(dialog(page), "Block");
  await accept(page, "Replace it");
  equal(await reason(), "Reported stolen");
  await press(dialog(page), "Block");
  await says(page.locator(".subject"), "Lost at home");

  await press(page, "Lift block");
  await says(dialog(page), "Lost at home");
  await service.call("PUT", "keys/card:1/block", { reason: "Fraud" });
  await press(dialog(page), "Lift block");
  await differs(dialog(page), "Block with no end", "Lost at home", "Fraud");
  equal(await reason(), "Fraud");
});

test("two edits of one override are both kept", async (context) => {
  const [service, path] = [await startConsole(context, [{ ...SPEND, maxCount: 3 }]), "keys/card:1/overrides/spend"];
  await service.call("PUT", path, { maxSum: "100" });
  const page = await service.visit("key?key=card:1");
  await press(page, "Change override: spend");
  await fill(page, { "Number of payments": "9" });
  await service.call("PUT", path, { maxSum: "0" });
  await press(page, "Save");
  await differs(dialog(page), "Total amount", "100", "0");
  await accept(page, READ);
  await press(page, "Save");
  await says(page, "0 of 9 payments used");
  deepEqual(await service.call("GET", path), { maxSum: "0", maxCount: 9 });
});

test("a new override meets another's, and its control's change, before it is saved", async (context) => {
  const [service, path] = [await startConsole(context, [{ ...SPEND, currency: "JPY" }]), "keys/card:1/overrides/spend"];
  const page = await service.visit("key?key=card:1");
  await press(page, "Override: spend");
  await fill(page, { "Total amount in JPY": "100000" });
  await service.call("PUT", "controls/spend", SPEND);
  await service.call("PUT", path, { denyAny: ["mcc:1"] });
  await press(page, "Save");
  await differs(dialog(page), "Currency", "JPY", "USD");
  await fill(page, { "Total amount in USD": "600" });
  await accept(page, READ);
  await press(page, "Save");
  await differs(dialog(page), "Denied keys", "Not set", "mcc:1");
  await accept(page, READ);
  await press(page, "Save");
  await says(page, "has its own limits");
  deepEqual(await service.call("GET", path), { maxSum: "600", denyAny: ["mcc:1"] });

  await press(page, "Change override: spend");
  await fill(page, { Until: "2099-01-01T00:00" });
  await press(page, "Save");
  await says(dialog(page), "standing override stays, and returns when this ends: 600 USD");
});

test("consent to replace one block does not cover the other", async (context) => {
  const service = await startConsole(context, [SPEND]);
  await service.call("PUT", "keys/card:1/block", { reason: "Reported stolen" });
  await service.call("PUT", "keys/card:1/block", { reason: "Abroad", until: "2099-01-01T00:00:00Z" });
  const page = await service.visit("key?key=card:1");
  await press(page, "Change block");
  await fill(page, { Reason: "Other", Until: "2098-01-01T00:00" });
  await press(dialog(page), "Block");
  await accept(page, "Replace it");
  await fill(page, { Until: "" });
  await press(dialog(page), "Block");
  await says(page.locator(".caution"), "Reported stolen");
  deepEqual((await service.call("GET", "keys/card:1/block")).standing, { reason: "Reported stolen" });
});

test("in an outage Cancel closes the dialog, and nothing is changed when the server returns", async (context) => {
  const service = await startConsole(context, [SPEND]);
  const page = await service.visit("key?key=card:1");
  await press(page, "Block");
  await says(dialog(page), "will be denied");
  service.signal("SIGSTOP");
  await press(dialog(page), "Block");
  await press(dialog(page), "Cancel");
  await dialog(page).waitFor({ state: "detached" });
  service.signal("SIGCONT");
  await refreshed(page, "/keys/card%3A1");
  deepEqual((await service.call("GET", "blocks")).blocks, []);

  await press(page, "Block");
  await says(dialog(page), "will be denied");
  await service.stop();
  await press(dialog(page), "Block");
  await says(dialog(page), "The server cannot be reached. Nothing was changed.");
  await shows(page, "#status", "Disconnected");
});

test("a change that is cancelled on its way says that it may have been made", async (context) => {
  const page = await (await startConsole(context, [SPEND])).visit("key?key=card:1");
  await press(page, "Block");
  await says(dialog(page), "will be denied");
  await page.route("**/block", () => {});
  await Promise.all([page.waitForRequest("**/block"), press(dialog(page), "Block")]);
  await page.keyboard.press("Escape");
  await says(page, "The change was already on its way.");
});
