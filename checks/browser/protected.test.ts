// The dashboard of a server without tokens, as a remote caller sees it.
import { doesNotMatch, equal } from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, assertFits, open, shows, signIn } from "./browser";
import { startService } from "./servers";

const THROUGH_A_PROXY = { extraHTTPHeaders: { "X-Forwarded-For": "192.0.2.1" } };
const HOW_TO_UNLOCK = /RTS_ADMIN_TOKEN.+--no-auth/;

test("the live page shows the totals, and says how to unlock the keys", async (context) => {
  const service = await startService(context);
  const page = await open(context, service.url, { ...THROUGH_A_PROXY, viewport: { width: 360, height: 740 } });
  await page.locator("#notice", { hasText: HOW_TO_UNLOCK }).waitFor();
  await page.locator("#hint-command", { hasText: '"EUR"}' }).waitFor();
  await service.record({ amount: 4, keys: ["card:81"] });
  await shows(page, "#sum", "4");
  await shows(page, "#p50", "4");
  await shows(page, "#no-keys", "Keys are locked.");
  await shows(page, "#status", "Live");
  doesNotMatch(await page.locator("main").innerText(), /card:81/);
  equal(await page.locator("#sign-in").isVisible(), false);
  await assertAccessible(page);
  await assertFits(page);

  await page.goto(`${service.url}/?key=card:81`);
  await shows(page, "#status", "Locked");
  await page.getByRole("button", { name: "Show the totals" }).click();
  await shows(page, "#sum", "4");
});

test("the other pages say the same, and ask for the token once the server has one", async (context) => {
  const first = await startService(context);
  const pages = await Promise.all(
    ["", "controls", "payments", "changes", "key?key=card:81"].map((name) =>
      open(context, `${first.url}/#/${name}`, THROUGH_A_PROXY),
    ),
  );
  for (const page of pages) await page.locator("#notice", { hasText: HOW_TO_UNLOCK }).waitFor();
  await first.stop();
  await startService(context, "--admin-token", "boss", "--port", new URL(first.url).port);
  for (const page of pages) {
    await signIn(page, "boss");
    await shows(page, "#status", "Live");
    await page.locator("#notice").waitFor({ state: "hidden" });
  }
});
