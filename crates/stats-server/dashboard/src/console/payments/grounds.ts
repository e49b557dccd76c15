// What stood behind a denial: the controls and blocks of its moment, which the audit trail has kept.
import { type Block, BlockFromJSON, type Control, ControlFromJSON, type Denial, type FeedEvent } from "../../../client";
import { api } from "../../api";
import { readChanges } from "../changes/list";

const MOST_REMEMBERED = 2_000;

/** What the trail no longer has is absent. */
export interface Grounds {
  denial: Denial;
  controls: Map<string, Control | undefined>;
  blocks: Map<string, Block | undefined>;
}

/** A denial never changes, so a live list asks about each only once. */
const remembered = new Map<string, Grounds>();

/** Serves one reading of a list, and asks for each control's and key's changes once. */
export class Historian {
  private readonly changes = new Map<string, Promise<FeedEvent[]>>();
  private readonly init: RequestInit;

  constructor(init: RequestInit) {
    this.init = init;
  }

  /** `undefined` if the decision exceeded nothing. */
  async ofDecision(id: string, time: Date): Promise<Grounds | undefined> {
    const known = remembered.get(`${+time} ${id}`);
    if (known) return known;
    const [denial] = (await api.decisions.listDenials({ id, limit: 1 }, this.init)).denials;
    return denial && this.of(denial);
  }

  async of(denial: Denial): Promise<Grounds> {
    const name = `${+denial.time} ${denial.id}`;
    const grounds = remembered.get(name) ?? (await this.lookUp(denial));
    if (remembered.size >= MOST_REMEMBERED) remembered.clear();
    remembered.set(name, grounds);
    return grounds;
  }

  private async lookUp(denial: Denial): Promise<Grounds> {
    const grounds: Grounds = { denial, controls: new Map(), blocks: new Map() };
    const earlier = async (subject: { control: string } | { key: string }): Promise<FeedEvent[]> =>
      (await this.changesOf(subject)).filter(({ time }) => time <= denial.time);
    for (const { name, version } of denial.controls.filter((own) => own.exceeded)) {
      const stored = (await earlier({ control: name })).find(({ after }) => after?.version === version)?.after;
      grounds.controls.set(name, stored && ControlFromJSON(stored));
    }
    for (const key of denial.blockedKeys ?? []) {
      const stored = (await earlier({ key }))[0]?.after;
      const top = stored && BlockFromJSON(stored);
      grounds.blocks.set(key, top?.until && top.until <= denial.time ? top.standing : top);
    }
    return grounds;
  }

  private changesOf(subject: { control: string } | { key: string }): Promise<FeedEvent[]> {
    const name = JSON.stringify(subject);
    const events =
      this.changes.get(name) ??
      readChanges({ ...subject, type: ["key" in subject ? "block" : "control"] }, this.init).then(
        (page) => page.events,
      );
    this.changes.set(name, events);
    return events;
  }
}
