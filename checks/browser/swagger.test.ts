// What our page adds to Swagger UI: exact text, a curl command that runs, roles, the stream, and a phone's layout.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { type TestContext, test } from "node:test";
import type { Locator, Page } from "playwright-core";
import { assertAccessible, assertFits, open } from "./browser";
import { startNginx, startService } from "./servers";
import { readOperations } from "./swagger-contract";
import { authorize, chooseMediaType, execute, operationBlock, tryOut } from "./swagger-page";
import { startRules } from "./swagger-rules";

/** As a float, it ends in 94. */
const AMOUNT = "90071992547409.93";

const curlOf = (block: Locator): Promise<string> => block.locator(".curl-request pre").innerText();

async function openDocs(context: TestContext, ...flags: string[]): Promise<Page> {
  return open(context, `${(await startService(context, ...flags)).url}/docs`);
}

test("an amount keeps its digits in the request, the curl command and the response", async (context) => {
  const page = await openDocs(context);
  const key = 'a "b", {c}: [d]\\';
  const [write, body] = [
    await tryOut(page, "recordTransaction"),
    `{"amount": ${AMOUNT}, "keys": [${JSON.stringify(key)}]}`,
  ];
  await write.locator("textarea").fill(body);
  equal((await execute(write)).request.postData(), body);
  ok((await curlOf(write)).includes(body));
  for (const id of ["getStatistics", "getTopKeys"]) {
    const read = await tryOut(page, id);
    const { request } = await execute(read);
    const shown = (await read.locator(".live-responses-table .highlight-code pre").textContent()) ?? "";
    ok(shown.includes(`"sum": ${AMOUNT},\n`), shown);
    equal(shown.replace(/\n */g, "").replaceAll('": ', '":'), await (await request.response())?.text());
  }
});

test("the curl command runs in a shell, with a YAML list and with NDJSON", async (context) => {
  const page = await openDocs(context);
  for (const [id, mediaType, body, answer] of [
    [
      "replaceControls",
      "application/yaml",
      `- name: cap # the card's $limit\n  currency: USD\n  maxAmount: ${AMOUNT}`,
      AMOUNT,
    ],
    ["recordBatch", "application/x-ndjson", '{"amount": 1}\n{"amount": 2}\n', '"accepted":2'],
  ]) {
    const block = await tryOut(page, id);
    await chooseMediaType(block, mediaType);
    await block.locator("textarea").fill(body);
    equal((await execute(block)).request.postData(), body);
    const printed = execFileSync("sh", ["-c", await curlOf(block)], { env: { PATH: process.env.PATH }, stdio: "pipe" });
    ok(printed.includes(answer), String(printed));
  }
});

test("the stream shows its first events, is closed, and gives a command to follow it", async (context) => {
  const block = await tryOut(await openDocs(context), "streamStatistics");
  const closed = block.page().waitForEvent("requestfailed");
  const { status, answer } = await execute(block);
  equal(status, 200);
  match(answer, /has closed the stream.*(data: \{"sum":0.*){3}/s);
  match((await closed).url(), /\/statistics\/stream$/);
  match(await curlOf(block), /^curl -N /);
});

test("a token may be pasted with its scheme, static or a JWT", async (context) => {
  const [statistics, rules] = [await startService(context, "--write-token", "w"), await startRules(context)];
  for (const [url, token, id] of [
    [statistics.url, "w", "getStatistics"],
    [rules.url, rules.token, "listTargets"],
  ]) {
    const page = await open(context, `${url}/docs`);
    const block = await tryOut(page, id);
    equal((await execute(block)).status, 401);
    await authorize(page, ` bearer ${token} `);
    const { request, status } = await execute(block);
    deepEqual([status, request.headers().authorization.trim()], [200, `Bearer ${token}`]);
  }
});

test("a faulty request gets words, and a key is not encoded twice", async (context) => {
  const page = await openDocs(context);
  const read = await tryOut(page, "getStatistics");
  await read.locator("[data-param-name=window] input").fill("soon");
  await read.locator("[data-param-name=window] input").blur();
  match((await execute(read)).answer, /send a whole number above zero and a unit/);
  for (const [id, field, text, fault] of [
    ["recordTransaction", "textarea", "", "The request body is empty."],
    ["blockKey", "[data-param-name=key] input", "card%3A81", "Type key as it is, without %3A"],
    ["getKey", "[data-param-name=key] input", "", "Fill in key."],
  ]) {
    const block = await tryOut(page, id);
    await block.locator(field).fill(text);
    await block.locator(".execute").click();
    await block.getByText(fault).waitFor();
    equal(await block.locator(".live-responses-table").count(), 0);
  }
});

test("a long answer is shown whole, without an element for each word", async (context) => {
  const block = await tryOut(await openDocs(context), "listDenials");
  const denials = Array.from({ length: 5_000 }, (_, id) => ({ id: `pay_${id}` }));
  await block.page().route("**/denials*", (route) => route.fulfill({ json: { denials } }));
  match((await execute(block)).answer, /pay_4999/);
  equal(await block.locator(".live-responses-table .highlight-code span").count(), 0);
});

test("requests keep the path prefix of a proxy", async (context) => {
  const proxy = await startNginx(context, (await startService(context)).url);
  const { request, status } = await execute(await tryOut(await open(context, `${proxy}/docs`), "getStatistics"));
  deepEqual([request.url(), status], [`${proxy}/statistics`, 200]);
});

for (const [name, start, tried] of [
  ["realtime-statistic", startService, ["replaceControls", "deleteControl", "listDenials"]],
  ["redirect-rules", startRules, ["startSession", "toggleRule"]],
] as const) {
  test(`${name} names its tab, and each operation's role`, async (context) => {
    const { url } = await start(context);
    const page = await open(context, `${url}/docs`);
    for (const { id, role } of await readOperations(url)) {
      equal(await operationBlock(page, id).locator(".role").innerText(), role ? `role: ${role}` : "no token needed");
    }
    equal(await page.title(), `${name} API`);
  });

  test(`the page of ${name} is accessible, and fits a phone`, async (context) => {
    const { url } = await start(context);
    const page = await open(context, `${url}/docs`, { viewport: { width: 390, height: 740 }, isMobile: true });
    for (const id of tried) await execute(await tryOut(page, id));
    await operationBlock(page, tried[0]).getByRole("tab", { name: "Schema" }).first().click();
    for (const width of [390, 320]) {
      await page.setViewportSize({ width, height: 740 });
      equal(await page.evaluate(() => innerWidth), width);
      await assertFits(page);
    }
    await page.setViewportSize({ width: 1280, height: 740 });
    await assertAccessible(page);
    await page.setViewportSize({ width: 320, height: 740 });
    await page.getByRole("button", { name: "Authorize", exact: true }).click();
    const dialog = await page.locator(".modal-ux").boundingBox();
    ok(dialog && dialog.x >= 0 && dialog.x + dialog.width <= 320, JSON.stringify(dialog));
    await assertAccessible(page, ".modal-ux");
  });
}
