// Reads all that the service knows of one key.
import type { Block, Control, FeedEvent, KeyStatus } from "../../../client";
import { api, fitsInPath } from "../../api";
import { readChanges } from "../changes/list";
import { type Row, readPayments } from "../payments/list";
import { read } from "../stored";
import { kindOf } from "../words";
import { storedBlock } from "./block";
import { type PassedOn, readPassedOn } from "./passed-on";
import { readTraffic, type Traffic } from "./traffic";

const LATEST = 5;
/** The changes that are looked through for one that shows the key to be real. */
const CHANGES = 100;

export interface Dossier {
  /** Absent for a key that no path can hold. */
  status?: KeyStatus;
  controls: Control[];
  /** The keys beside which its limits are shown, such as its company. */
  companions: string[];
  /** Those of the companions. */
  blocks: [key: string, block: Block][];
  passedOn: PassedOn;
  payments: Row[];
  changes: FeedEvent[];
  traffic: Traffic;
  isKnown: boolean;
}

/** Without `given` companions, it takes those of the latest payment that has any. */
export async function readDossier(key: string, given: string[], init: RequestInit): Promise<Dossier> {
  const [controls, { rows: payments, next }, { events }, traffic] = await Promise.all([
    api.controls.listControls(init),
    readPayments({ key, limit: LATEST }, init),
    readChanges({ key, limit: CHANGES }, init),
    readTraffic(key, init),
  ]);
  const inherited = controls.flatMap(({ per, inheritFrom }) => (per === kindOf(key) && inheritFrom) || []);
  const usual = payments.map(({ keys }) => keys.filter((own) => inherited.includes(kindOf(own))));
  const companions = given.length > 0 ? given : (usual.find((keys) => keys.length > 0) ?? []);
  const _with = companions.length > 0 ? companions : undefined;
  const status = fitsInPath(key) ? await api.controls.getKey({ key, _with }, init) : undefined;
  const passedOn = await readPassedOn(key, controls, init);
  const blocks: Dossier["blocks"] = [];
  for (const other of companions.filter(fitsInPath)) {
    const { value } = await read(storedBlock(other), init);
    if (value) blocks.push([other, value]);
  }
  const hasUsed = status?.controls.some(
    (own) => own.override || (own.key === key && [own.sum, own.count, own.distinct].some(Number)),
  );
  // A reset has an event even if the key was mistyped.
  const hasChanges = events.some(({ type }) => type !== "key.reset") || passedOn.controls.some((own) => own.override);
  const isKnown = Boolean(payments[0] || next || traffic.currencies[0] || status?.block || hasUsed || hasChanges);
  return {
    status,
    controls,
    companions,
    blocks,
    passedOn,
    payments,
    changes: events.slice(0, LATEST),
    traffic,
    isKnown,
  };
}
