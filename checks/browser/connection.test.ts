// What an open page does when its token, its server or the server's storage fails.
import { equal } from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, open, shows, signIn } from "./browser";
import { startIssuer } from "./issuer";
import { freePort, scratchDirectory, startRedis, startService } from "./servers";

test("a JWT expires, and each page asks for another and goes on", async (context) => {
  const issuer = await startIssuer(context);
  const service = await startService(context, ...issuer.flags, "--window", "10m");
  await service.record({ amount: 4 }, issuer.issue("write", 600));
  const pages = [await open(context, service.url), await open(context, `${service.url}/#/denials`)];
  for (const page of pages) {
    // It lasts five seconds longer, as the server allows for clocks that differ.
    await signIn(page, issuer.issue("read", 2));
    await shows(page, "#status", "Live");
  }
  for (const page of pages) {
    await page.getByText(/That token was refused: .*expired/).waitFor();
    await shows(page, "#status", "Needs a token");
    await assertAccessible(page);
    await signIn(page, `Bearer ${issuer.issue("read", 600)}`);
    await shows(page, "#status", "Live");
    equal(await page.evaluate(() => document.activeElement?.id), "title");
  }
  await service.record({ amount: 1 }, issuer.issue("write", 600));
  await shows(pages[0], "#sum", "5");
});

test("a token without the role is told which it needs, and a mistyped one replaces none that works", async (context) => {
  const issuer = await startIssuer(context);
  const page = await open(context, (await startService(context, ...issuer.flags)).url);
  await signIn(page, issuer.issue("nothing", 600));
  await page.getByText("needs the role read").waitFor();
  await signIn(page, issuer.issue("read", 600));
  await shows(page, "#status", "Live");
  await page.getByRole("button", { name: "Change token" }).click();
  await page.keyboard.press("Escape");
  await page.locator("#change-token:focus").click();
  await signIn(page, "wrong");
  await page.getByText("That token was refused").waitFor();
  await page.getByRole("button", { name: "Cancel" }).click();
  await page.reload();
  await shows(page, "#status", "Live");
});

test("each page says that Redis is away, and recovers when it is back", async (context) => {
  const [port, directory] = [await freePort(), scratchDirectory(context)];
  const killRedis = await startRedis(context, port, directory);
  const service = await startService(context, "--storage", `redis://127.0.0.1:${port}`, "--window", "10m");
  const pages = [await open(context, service.url), await open(context, `${service.url}/#/denials`)];
  for (const page of pages) await shows(page, "#status", "Live");
  await service.record({ amount: 1 });
  await killRedis();
  for (const page of pages) {
    await page.locator("#notice", { hasText: /The server says: .+ Trying again/ }).waitFor();
    await shows(page, "#status", "Disconnected");
  }
  const killAgain = await startRedis(context, port, directory);
  for (const page of pages) await shows(page, "#status", "Live");
  await service.record({ amount: 2 });
  await shows(pages[0], "#sum", "3");
  await service.stop();
  await killAgain();
});

test("a refused view is tried again, and shows once the server accepts it", async (context) => {
  const first = await startService(context);
  const page = await open(context, `${first.url}/?window=1h`);
  await shows(page, "#status", "Refused");
  await first.stop();
  await startService(context, "--retention", "1h", "--port", new URL(first.url).port);
  await shows(page, "#status", "Live");
});

test("a chart that fails says why, until it works again", async (context) => {
  const page = await open(context, (await startService(context)).url);
  await page.route("**/statistics/history*", (route) => route.fulfill({ status: 502, body: "<h1>Bad Gateway</h1>" }));
  await shows(page, "#history-failure", "This is not up to date. The server says: HTTP 502. Trying again.");
  await page.unroute("**/statistics/history*");
  await page.locator("#history:not(.stale) #history-failure:empty").waitFor({ state: "attached" });
});
