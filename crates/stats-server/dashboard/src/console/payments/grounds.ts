// What stood behind a denial: the controls, overrides and blocks of its moment, which the audit trail has kept.
import {
  type Block,
  BlockFromJSON,
  type Control,
  ControlFromJSON,
  type Denial,
  type FeedEvent,
  type ListEventsRequest,
  type Override,
  OverrideFromJSON,
  type Standing,
} from "../../../client";
import { api } from "../../api";
import { layers } from "../changes/facts";
import { readChanges } from "../changes/list";
import { kindOf } from "../words";

const MOST_REMEMBERED = 2_000;

/** A control that was exceeded. What the trail no longer has is absent. */
export interface Exceeded {
  standing: Standing;
  control?: Control;
  /** Those that applied, the strongest first. */
  overrides: [key: string, limits: Override][];
}

export interface Grounds {
  denial: Denial;
  exceeded: Exceeded[];
  blocks: [key: string, block: Block | undefined][];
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
    const grounds = remembered.get(name) ?? {
      denial,
      exceeded: await Promise.all(denial.controls.flatMap((own) => (own.exceeded ? this.control(own, denial) : []))),
      blocks: await Promise.all((denial.blockedKeys ?? []).map((key) => this.block(key, denial.time))),
    };
    if (remembered.size >= MOST_REMEMBERED) remembered.clear();
    remembered.set(name, grounds);
    return grounds;
  }

  private async control(standing: Standing, { keys, time }: Denial): Promise<Exceeded> {
    const versions = await this.before(time, { control: standing.name, type: ["control"] });
    const stored = versions.find(({ after }) => after?.version === standing.version)?.after;
    if (!stored) return { standing, overrides: [] };
    const control = ControlFromJSON(stored);
    // An earlier control of this name took its overrides along, without events.
    const created = versions.find(({ before }) => !before)?.time ?? new Date(0);
    const inherited = (control.inheritFrom ?? []).flatMap((kind) => keys.filter((key) => kindOf(key) === kind));
    const overrides = [...(standing.key ? [standing.key] : []), ...inherited].map(async (key) => {
      const [last] = await this.before(time, { key, control: standing.name, type: ["override"] });
      const top = last?.after && last.time >= created ? OverrideFromJSON(last.after) : undefined;
      return inForce(top, time).map((limits): Exceeded["overrides"][0] => [key, limits]);
    });
    return { standing, control, overrides: (await Promise.all(overrides)).flat() };
  }

  private async block(key: string, time: Date): Promise<Grounds["blocks"][0]> {
    const [last] = await this.before(time, { key, type: ["block"] });
    return [key, inForce(last?.after && BlockFromJSON(last.after), time)[0]];
  }

  /** Newest first. */
  private async before(time: Date, query: ListEventsRequest): Promise<FeedEvent[]> {
    const name = JSON.stringify(query);
    const events = this.changes.get(name) ?? readChanges(query, this.init).then((page) => page.events);
    this.changes.set(name, events);
    return (await events).filter((event) => event.time <= time);
  }
}

/** The upper one first. */
function inForce<T extends Block | Override>(top: T | undefined, time: Date): T[] {
  const { temporary, standing } = layers(top);
  return [temporary, standing].filter((own): own is T => own !== undefined && (!own.until || own.until > time));
}
