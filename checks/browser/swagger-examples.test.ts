// Executes every example of every operation in every media type, untouched, from the top of the page to its end.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { suite, type TestContext, test } from "node:test";
import { open } from "./browser";
import { startService } from "./servers";
import { type Example, readOperations } from "./swagger-contract";
import { authorize, chooseExample, chooseMediaType, type Exchange, execute, toggle, tryOut } from "./swagger-page";
import { startRules } from "./swagger-rules";

/** An example must succeed, unless its summary says "answered with" another status. */
function assertWorked({ mediaType, summary, value }: Example, { request, status, answer }: Exchange): void {
  const announced = /answered with (\d{3})/.exec(summary ?? "")?.[1];
  ok(announced ? status === Number(announced) : status >= 200 && status < 300, `it got ${status}: ${answer}`);
  equal(request.headers()["content-type"], mediaType);
  if (typeof value === "string") equal(request.postData(), value);
  else if (value && mediaType === "application/json") deepEqual(request.postDataJSON(), value);
}

/** What an operation's answer must hold, for the page to show something. */
const ANSWERS: Record<string, RegExp> = {
  getStatistics: /"count": [1-9]/,
  getDecimalStatistics: /"count": [1-9]/,
  listEvents: /"events": \[\s+\{/,
};

/** `typed` has the parameters to fill in, by operation. */
async function executeEveryExample(
  context: TestContext,
  url: string,
  token: string,
  typed: Record<string, [name: string, value: string]> = {},
): Promise<void> {
  const operations = await readOperations(url);
  // Less to paint makes it quicker.
  const page = await open(context, `${url}/docs`, { viewport: { width: 720, height: 480 }, reducedMotion: "reduce" });
  await authorize(page, token);
  const shown = await page.locator(".opblock").evaluateAll((blocks) => blocks.map(({ id }) => id.split("-").pop()));
  deepEqual([...shown].sort(), operations.map(({ id }) => id).sort());
  for (const { id, examples } of operations.sort((a, b) => shown.indexOf(a.id) - shown.indexOf(b.id))) {
    const block = await tryOut(page, id);
    if (typed[id]) await block.locator(`[data-param-name=${typed[id][0]}] select`).selectOption(typed[id][1]);
    for (const example of examples) {
      await context.test([id, example.mediaType, example.name].join(" ").trim(), async () => {
        if (example.mediaType) await chooseMediaType(block, example.mediaType);
        if (example.name) await chooseExample(block, example.name);
        const exchange = await execute(block);
        assertWorked(example, exchange);
        if (ANSWERS[id]) match(exchange.answer, ANSWERS[id]);
      });
    }
    await toggle(block);
  }
}

suite("every example works", { concurrency: true }, () => {
  test("in realtime-statistic", async (context) => {
    const service = await startService(context, "--admin-token", "right");
    await executeEveryExample(context, service.url, "right");
  });

  test("on a demo, which goes on allowing its own payments", async (context) => {
    const { url } = await startService(context, "--demo");
    // The page must not fill in what empties every counter.
    await executeEveryExample(context, url, "any", { deleteTransactions: ["reset", "true"] });
    const body = JSON.stringify({ amount: 5, currency: "EUR", keys: ["card:1"], dryRun: true });
    const init = { method: "POST", headers: { "Content-Type": "application/json" }, body };
    equal((await (await fetch(`${url}/decisions`, init)).json()).allowed, true);
  });

  test("in redirect-rules", async (context) => {
    const { url, token } = await startRules(context);
    await executeEveryExample(context, url, token);
  });
});
