// Drives controls through the generated TypeScript client. Arguments: a URL and an admin token.
import { deepEqual, equal, ok } from "node:assert/strict";
import { bodyOf, codeOf } from "./support";
import {
  Configuration,
  ControlsApi,
  CorrectionsApi,
  DecisionsApi,
  ErrorCode,
  ErrorResponseFromJSON,
  TransactionsApi,
} from "./typescript";

const key = "card:81 +&/б";

async function conflictOf(call: Promise<unknown>): Promise<ErrorCode> {
  return ErrorResponseFromJSON(await bodyOf(call)).error.code;
}

async function define(api: ControlsApi): Promise<void> {
  const month = { calendar: "month", timeZone: "America/New_York", startDay: 15 } as const;
  const defined = await api.replaceControls({
    controls: [
      { name: "spend", per: "card", window: month, currency: "USD", otherCurrencies: ["EUR"], maxSum: "500" },
      { name: "cards", per: "device", window: "1h", maxDistinct: { of: "card", max: 3 }, mode: "shadow" },
    ],
  });
  const listed = await api.listControlsRaw();
  const [controls, ifMatch] = [await listed.value(), listed.raw.headers.get("ETag") ?? ""];
  deepEqual([controls[0]?.name, controls[1]?.window], ["cards", month]);
  deepEqual(await api.replaceControls({ controls, ifMatch }), defined, "putting it back changes nothing");

  await api.putControl({ name: "tries", control: { per: "ip", window: 60, maxCount: 5, counts: "attempts" } });
  equal(await codeOf(api.replaceControls({ controls, ifMatch })), ErrorCode.PreconditionFailed);
  equal(await conflictOf(api.replaceControls({ controls })), ErrorCode.CountersWouldReset);
  await api.deleteControl({ name: "tries" });
}

async function drive(basePath: string, accessToken: string): Promise<void> {
  const configuration = new Configuration({ basePath, accessToken });
  const controls = new ControlsApi(configuration);
  const decisions = new DecisionsApi(configuration);
  const corrections = new CorrectionsApi(configuration);
  const decide = (id: string, amount: string) =>
    decisions.decide({ decisionRequest: { id, amount, currency: "USD", keys: [key], holdFor: "7d" } });
  const remaining = async () => (await controls.getKey({ key })).controls[0]?.remainingSum;
  equal(ErrorResponseFromJSON(await bodyOf(decide("a", "1"))).error.code, ErrorCode.NoControls);
  await define(controls);

  ok((await decide("a", "450.10")).allowed);
  const denied = await decide("b", "120");
  deepEqual([denied.allowed, denied.deniedBy, denied.controls[0]?.remainingSum], [false, ["spend"], "49.9"]);
  ok(denied.retryAt && denied.retryAt > new Date());
  deepEqual(denied.retryAt, denied.controls[0]?.resetsAt);
  equal(await conflictOf(decide("a", "1")), ErrorCode.IdConflict);

  await corrections.captureTransaction({ captureRequest: { id: "a", amount: "300.25" } });
  equal(await remaining(), "199.75");
  await corrections.voidTransaction({ voidRequest: { id: "a" } });
  equal(await remaining(), "500");

  const until = Date.now() + 86_400_000;
  await controls.putOverride({ key, name: "spend", overrideRequest: { maxSum: "2000", until } });
  const [override] = (await controls.listOverrides({ name: "spend" })).overrides;
  deepEqual([override?.key, override?.maxSum, override?.until], [key, "2000", new Date(until)]);
  ok((await decide("c", "1500")).allowed);
  await controls.addOverrides({ name: "spend", overrides: [{ key, denyAny: ["mcc:1..9"] }] });
  const [own] = (await controls.getKey({ key, _with: ["company:7", "team:1"] })).controls;
  deepEqual([own?.denyAny, own?.limitsFrom?.denyAny], [["mcc:1..9"], key]);
  await controls.deleteOverride({ key, name: "spend" });
  equal(await remaining(), "0");

  await controls.blockKey({ key, blockRequest: { reason: "stolen" } });
  deepEqual((await decide("d", "0")).deniedBy, ["@block"]);
  const [block] = (await controls.listBlocks()).blocks;
  deepEqual([block?.key, block?.reason], [key, "stolen"]);
  equal(await conflictOf(corrections.eraseKey({ key })), ErrorCode.KeyInUse);
  await controls.blockKey({ key, blockRequest: { until }, idempotencyKey: "freeze" });
  const both = await controls.getBlockRaw({ key });
  const ifMatch = both.raw.headers.get("ETag") ?? "";
  equal((await both.value()).standing?.reason, "stolen");
  await controls.unblockKey({ key, temporary: true, ifMatch });
  equal(await codeOf(controls.unblockKey({ key, ifMatch })), ErrorCode.PreconditionFailed);
  await controls.unblockKey({ key });
  equal((await controls.getKey({ key })).block, undefined);

  const newest = await decisions.listDenials({ key, limit: 1 });
  const [older] = (await decisions.listDenials({ key, before: newest.next })).denials;
  deepEqual([newest.denials[0]?.id, older?.id, older?.amount, older?.controls[0]?.sum], ["d", "b", "120", "450.1"]);
  deepEqual(older?.controls[0]?.reasons, ["maxSum"]);

  const transactions = new TransactionsApi(configuration);
  equal(await conflictOf(transactions.deleteTransactions()), ErrorCode.CountersWouldReset);
  await transactions.deleteTransactions({ reset: true });
}

void drive(process.argv[2] ?? "", process.argv[3] ?? "");
