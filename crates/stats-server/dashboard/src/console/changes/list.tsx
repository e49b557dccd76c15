// Who changed what and when.
import type { ComponentChildren, VNode } from "preact";
import {
  BlockFromJSON,
  ControlFromJSON,
  type EventFilter,
  type EventPage,
  type FeedEvent,
  type ListEventsRequest,
  OverrideFromJSON,
} from "../../../client";
import { api } from "../../api";
import { ControlLink, KeyLink, Moment } from "../parts";
import { Differences } from "./differences";
import { blockFacts, controlFacts, type Facts, overrideFacts } from "./facts";

export const GROUPS = {
  control: "Controls",
  override: "Overrides",
  block: "Blocks",
  key: "Resets and erasures",
  settings: "Settings",
  backup: "Backups",
  "transactions.deleted": "Deleting all payments",
} satisfies Partial<Record<EventFilter, string>>;

export function readChanges(query: ListEventsRequest, init: RequestInit): Promise<EventPage> {
  const type = query.type ?? (Object.keys(GROUPS) as EventFilter[]);
  return api.events.listEvents({ ...query, type, order: "newest" }, init);
}

export function ChangeList({ events }: { events: FeedEvent[] }): VNode {
  if (events.length === 0) return <p class="card muted">No change is on record.</p>;
  return (
    <ol class="card rows">
      {events.map((event) => (
        <li key={event.cursor} class="change">
          <Moment time={event.time} />
          <div>
            <p>
              <b>
                <bdi>{event.actor}</bdi>
              </b>{" "}
              {deed(event)}.
            </p>
            <Differences before={facts(event, event.before)} after={facts(event, event.after)} />
          </div>
        </li>
      ))}
    </ol>
  );
}

function facts({ type }: FeedEvent, subject: FeedEvent["after"]): Facts {
  if (!subject) return {};
  if (type.startsWith("control.")) return controlFacts(ControlFromJSON(subject));
  if (type.startsWith("override.")) return overrideFacts(OverrideFromJSON(subject));
  return type.startsWith("block.") ? blockFacts(BlockFromJSON(subject)) : (subject as Facts);
}

function deed({ type, key, control = "", before, after }: FeedEvent): ComponentChildren {
  const [whose, which] = [key ? <KeyLink to={key} /> : "a key that has been erased", <ControlLink to={control} />];
  switch (type) {
    case "control.changed":
      return [before ? "changed the control " : "created the control ", which];
    case "control.deleted":
      return `deleted the control ${control}`;
    case "override.changed":
    case "override.deleted":
      return [!after ? "removed the" : before ? "changed the" : "added an", " override of ", whose, " in ", which];
    case "block.changed":
    case "block.deleted":
      return [!after ? "lifted the block of " : before ? "changed the block of " : "blocked ", whose];
    case "key.reset":
      return ["reset ", whose];
    case "key.erased":
      return "erased a key";
    case "settings.changed":
      return "changed the settings";
    case "transactions.deleted":
      return "deleted all payments and counters";
    case "backup.taken":
      return "took a backup";
    default:
      return type;
  }
}
