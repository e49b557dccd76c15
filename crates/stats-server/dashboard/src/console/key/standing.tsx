// What a key has used and has left under one control, and where each of its limits comes from.
import type { ComponentChildren, VNode } from "preact";
import type { Control, Standing } from "../../../client";
import { grouped, moment } from "../../format";
import { pageLink } from "../../routes";
import { layers } from "../changes/facts";
import { Summary } from "../controls/summary";
import { Badge, ControlLink, KeyLink, Meter } from "../parts";
import { countedThing, overrideInWords } from "../sentence";
import { counted, different, kindOf, money } from "../words";
import { OverrideButtons, OverrideLayers } from "./override";

type Limit = keyof NonNullable<Standing["limitsFrom"]>;

export function StandingCard(props: { of: string; standing: Standing; control: Control | undefined }): VNode {
  const { of: key, standing, control } = props;
  const { name, currency, maxSum, maxCount, maxDistinct, maxAmount, override } = standing;
  const amount = (figure: string | number): string => money(figure, currency);
  const source = (limit: Limit): VNode => <p class="muted source">{sourceOf(limit, key, standing)}</p>;
  const usage = (limit: Limit, used: Figure, most: Figure, left: Figure, words: string, spell = grouped): VNode => (
    <div class="usage">
      {used === undefined ? (
        <p>Up to {words}</p>
      ) : (
        <>
          <p class="split">
            <a href={pageLink("payments", { key, control: name })}>{`${grouped(used)} of ${words} used`}</a>
            <b>{`${spell(left ?? 0)} left`}</b>
          </p>
          <Meter used={Number(used)} whole={Number(most)} tone={Number(left) === 0 ? "bad" : undefined} />
        </>
      )}
      {source(limit)}
    </div>
  );
  const inherited = (["allowOnly", "denyAny", "startDay", "timeZone"] as const).filter(
    (limit) => (standing.limitsFrom?.[limit] ?? key) !== key,
  );
  const canOverride = override || control?.per === kindOf(key);
  return (
    <li class="card standing" data-name={name}>
      <div class="titled">
        <h3>
          <ControlLink to={name} />
        </h3>
        {standing.mode === "shadow" && <Badge tone="warn">Shadow</Badge>}
        {standing.exceeded && <Badge tone="bad">Over the limit</Badge>}
        {standing.warning && !standing.exceeded && <Badge tone="warn">Near the limit</Badge>}
        {standing.exempt && <Badge tone="good">Exempt</Badge>}
      </div>
      {control && <Summary control={control} />}
      {override && (
        <div class="quote">
          <OverrideLayers top={override} control={control} />
        </div>
      )}
      {maxSum && usage("maxSum", standing.sum, maxSum, standing.remainingSum, amount(maxSum), amount)}
      {maxCount !== undefined &&
        usage("maxCount", standing.count, maxCount, standing.remainingCount, counted(maxCount, countedThing(control)))}
      {maxDistinct &&
        usage(
          "maxDistinct",
          standing.distinct,
          maxDistinct.max,
          standing.remainingDistinct,
          different(maxDistinct.max, control?.maxDistinct?.of),
        )}
      {maxAmount && usage("maxAmount", undefined, maxAmount, undefined, `${amount(maxAmount)} in one payment`)}
      {inherited.map((limit) => (
        <div key={limit} class="usage">
          <p>In force: {overrideInWords({ [limit]: standing[limit] }, control)}</p>
          {source(limit)}
        </div>
      ))}
      <div class="paging">
        <p class="muted">{restart(standing)}</p>
        <div class="actions">{canOverride && <OverrideButtons of={key} name={name} top={override} />}</div>
      </div>
    </li>
  );
}

type Figure = string | number | undefined;

function sourceOf(limit: Limit, key: string, { limitsFrom, override }: Standing): ComponentChildren {
  const owner = limitsFrom?.[limit];
  if (!owner) return "From the control";
  if (owner !== key) return ["From the override of ", <KeyLink key={owner} to={owner} />];
  return `From this key’s ${layers(override).temporary?.[limit] === undefined ? "standing" : "temporary"} override`;
}

function restart({ resetsAt, clearsAt }: Standing): string {
  if (resetsAt) return `Resets at ${moment(resetsAt)}, your time`;
  return clearsAt ? `Back to zero by ${moment(clearsAt)}, your time` : "";
}
