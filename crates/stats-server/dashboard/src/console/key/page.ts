// One key: its block, what it has left under each control, its traffic and its latest denials.
import type { DenialPage, KeyStatus } from "../../../client";
import { element, keyText } from "../../dom";
import { pageLink } from "../../routes";
import { denialList } from "../denials/row";
import { type Perform, performer } from "../dialog";
import { field, textInput } from "../fields";
import { badge, button, type Child, emptyState, link, outcomeLine, part, searchForm } from "../parts";
import { liveView } from "../view";
import { type Control, controlsByName, fitsInPath, keyPath, read, type Standing, type Wire } from "../wire";
import { KeyActions } from "./actions";
import { blockInWords, blockList } from "./blocks";
import { standingCard } from "./standing";
import { readTraffic, trafficSection } from "./traffic";

const STANDINGS = 24;
const DENIALS = "5";

export function showKey(root: HTMLElement, parameters: URLSearchParams, signal: AbortSignal): void {
  const key = parameters.get("key") ?? "";
  const input = textInput("key", key, "card:81");
  const lookUp = (): void => location.assign(pageLink("key", { key: input.value }));
  root.append(searchForm(lookUp, field("Key", input), element("button", "Look up")));
  if (!key) {
    const advice =
      "Enter a key, such as a card, to see what it has used and has left, and to block it or change its limits.";
    root.append(emptyState("Look up a key", advice), blockList(signal));
    return;
  }
  if (key.trim() && key.trim() !== key) {
    const other = link(pageLink("key", { key: key.trim() }), "Look it up without");
    root.append(part("p", "notice", "This key starts or ends with a space, which makes it another key. ", other));
  }
  root.append(...keyView(key, signal));
}

function keyView(key: string, signal: AbortSignal): HTMLElement[] {
  const [actions, outcome] = [new KeyActions(key, signal), outcomeLine()];
  let shown = STANDINGS;

  const card = (standing: Standing, control: Control | undefined): HTMLElement => {
    const { name, override } = standing;
    const action = (label: string, act: () => Promise<string | false>): HTMLElement =>
      button(label, () => perform(act), "", name);
    const beneath = override?.standing;
    return standingCard(standing, control, [
      action(override ? "Change override" : "Override", () => actions.override(standing, control, override)),
      beneath && action("Change standing override", () => actions.override(standing, control, beneath)),
      override?.until &&
        action(beneath ? "Remove temporary override" : "Remove override", () => actions.removeTemporaryOverride(name)),
      override &&
        (beneath || !override.until) &&
        action(beneath ? "Remove both overrides" : "Remove override", () => actions.removeOverrides(name)),
    ]);
  };
  const limits = (standings: Standing[], controls: Map<string, Control>): HTMLElement => {
    const more = (): void => {
      shown += STANDINGS;
      view.redraw();
    };
    // Among many, those that matter must not be hidden behind "Show more".
    const rank = (each: Standing): number => Number(standings.length > STANDINGS && (each.exceeded || !!each.override));
    const page = [...standings].sort((one, other) => rank(other) - rank(one)).slice(0, shown);
    return part(
      "section",
      "",
      element("h2", "Limits"),
      page.length > 0
        ? part("ul", "standings", ...page.map((standing) => card(standing, controls.get(standing.name))))
        : noLimits(key),
      standings.length > shown && part("div", "paging", button("Show more", more)),
    );
  };

  const view = liveView(signal, {
    load: () =>
      Promise.all([
        fitsInPath(key) ? read<KeyStatus>(keyPath(key), signal) : undefined,
        controlsByName(signal),
        readTraffic(key, signal),
        read<DenialPage>("denials", signal, { key, limit: DENIALS }),
      ]),
    draw: ([status, controls, traffic, { denials }]): Child[] => [
      status
        ? heading(key, status, actions, perform)
        : part("p", "notice", `A browser cannot send the key “${key}” in a path. Use curl for its limits and actions.`),
      status && limits(status.controls, controls),
      trafficSection(key, traffic),
      part(
        "section",
        "",
        part("div", "split", element("h2", "Latest denials"), link(pageLink("denials", { key }), "All its denials")),
        denials.length > 0 ? denialList(denials, controls) : part("p", "card muted", "None on record."),
      ),
    ],
  });
  const perform = performer(outcome, view.reload);
  return [outcome, view.root];
}

function heading(key: string, { block }: Wire<KeyStatus>, actions: KeyActions, perform: Perform): HTMLElement {
  const isForGood = Boolean(block && (block.standing || !block.until));
  return part(
    "div",
    "card split subject",
    part(
      "div",
      "about",
      part(
        "div",
        "titled",
        element("h2", keyText(key)),
        block ? badge("Blocked", "bad") : badge("Not blocked", "good"),
      ),
      block && element("p", blockInWords(block)),
    ),
    part(
      "div",
      "actions",
      !isForGood && button("Block", () => perform(() => actions.block()), "primary"),
      block?.until && button("Lift temporary block", () => perform(() => actions.liftTemporary())),
      isForGood &&
        button(block?.until ? "Lift both blocks" : "Lift block", () => perform(() => actions.lift()), "primary"),
      button("Reset", () => perform(() => actions.reset()), "danger"),
      button("Erase", () => perform(() => actions.erase()), "danger"),
    ),
  );
}

function noLimits(key: string): HTMLElement {
  const kind = key.slice(0, Math.max(0, key.indexOf(":")));
  const why = kind
    ? `No control that is in force counts this key of the kind “${kind}”. `
    : "Controls count keys by their kind, such as card in card:81, and this key has none. ";
  return part("p", "card muted", why, link(pageLink("controls"), "See the controls"));
}
