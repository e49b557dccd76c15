// One key: its block, what it has left under each control, its payments and its changes.
import type { VNode } from "preact";
import type { Block, Standing } from "../../../client";
import { pageLink, parameter } from "../../routes";
import { ChangeList } from "../changes/list";
import { Filter } from "../fields";
import { BY_NAME, Paged, pageOf } from "../paged";
import { Badge, Empty, KeyLink, Refused, RoleNote, SearchForm, Section } from "../parts";
import { PaymentList } from "../payments/list";
import { typedKeys } from "../typed";
import { useLive } from "../use-live";
import { kindOf, listed } from "../words";
import { BlockButtons, BlockLayers } from "./block";
import { BlockedKeys } from "./blocked";
import { CorrectionButtons, UnknownKey } from "./corrections";
import { type Dossier, readDossier } from "./dossier";
import { PassedOnSection } from "./passed-on";
import { StandingCard } from "./standing";
import { TrafficSection } from "./traffic";

const STANDINGS = 24;

export function KeyPage(): VNode {
  const [key, companions] = [parameter("key"), parameter("with")];
  return (
    <>
      <SearchForm linkOf={(values) => pageLink("key", values)}>
        <Filter label="Key" name="key" value={key} placeholder="card:81" />
        <Filter key={key} label="Together with" name="with" value={companions} placeholder="As in its payments" />
        <button type="submit">Look up</button>
      </SearchForm>
      {key.trim() && key.trim() !== key && (
        <p class="notice">
          This key starts or ends with a space, which makes it another key.{" "}
          <a href={pageLink("key", { key: key.trim() })}>Look it up without</a>
        </p>
      )}
      {key ? (
        <Details key={key} of={key} given={companions} />
      ) : (
        <>
          <Empty title="Look up a key">
            Enter a key, such as a card, to see what it has used and has left, and to block it or change its limits.
          </Empty>
          <BlockedKeys />
        </>
      )}
    </>
  );
}

function Details({ of: key, given }: { of: string; given: string }): VNode {
  const live = useLive({ name: given, load: (init) => readDossier(key, typedKeys(given), init) });
  if (!live.data) return <Refused live={live} />;
  const { status, payments, changes, traffic, isKnown } = live.data;
  const links = (
    <>
      <a href={pageLink("payments", { key, status: "exceeded" })}>Its denials</a>
      <a href={pageLink("payments", { key })}>All its payments</a>
    </>
  );
  return (
    <>
      {!isKnown && <UnknownKey />}
      {status ? (
        <>
          <Heading of={key} block={status.block} />
          {live.data.blocks.map(([other, block]) => (
            <div key={other} class="notice">
              <p>
                Its payments with <KeyLink to={other} /> are denied, since that key is blocked.
              </p>
              <BlockLayers top={block} />
            </div>
          ))}
          <Limits of={key} standings={status.controls} dossier={live.data} isGiven={given !== ""} />
          <PassedOnSection of={key} passedOn={live.data.passedOn} />
        </>
      ) : (
        <p class="notice">A browser cannot send the key “{key}” in a path. Use curl for its limits and actions.</p>
      )}
      <Section title="Latest payments" links={links}>
        {payments.length > 0 ? <PaymentList rows={payments} /> : <p class="card muted">None was found.</p>}
      </Section>
      <Section title="Latest changes" links={<a href={pageLink("changes", { key })}>All its changes</a>}>
        <ChangeList events={changes} />
      </Section>
      <TrafficSection of={key} traffic={traffic} />
    </>
  );
}

function Heading({ of: key, block }: { of: string; block: Block | undefined }): VNode {
  return (
    <>
      <RoleNote
        needs={[
          ["operator", "Blocking, overriding or resetting a key"],
          ["admin", "Erasing a key"],
        ]}
      />
      <div class="card split subject">
        <div class="about">
          <div class="titled">
            <h2>
              <bdi>{key}</bdi>
            </h2>
            <Badge tone={block ? "bad" : "good"}>{block ? "Blocked" : "Not blocked"}</Badge>
          </div>
          <BlockLayers top={block} />
        </div>
        <div class="actions">
          <BlockButtons of={key} top={block} />
          <CorrectionButtons of={key} />
        </div>
      </div>
    </>
  );
}

function Limits(props: { of: string; standings: Standing[]; dossier: Dossier; isGiven: boolean }): VNode {
  const { of: key, standings, dossier, isGiven } = props;
  // Among many, those that matter must be on the first page.
  const rank = (each: Standing): number => Number(standings.length > STANDINGS && (each.exceeded || !!each.override));
  const ranked = standings.toSorted((one, other) => rank(other) - rank(one));
  const { items, next } = pageOf(ranked, STANDINGS);
  const note =
    dossier.companions.length > 0 &&
    `For a payment that also has ${listed(dossier.companions)}${isGiven ? "" : ", as its latest did"}.`;
  return (
    <Section title="Limits">
      <Paged labels={BY_NAME} next={next} note={note}>
        {items.length > 0 ? (
          <ul class="standings">
            {items.map((standing) => (
              <StandingCard
                key={`${standing.name} ${standing.key}`}
                of={key}
                standing={standing}
                control={dossier.controls.find(({ name }) => name === standing.name)}
              />
            ))}
          </ul>
        ) : (
          <p class="card muted">
            {kindOf(key)
              ? `No control that is in force counts this key of the kind “${kindOf(key)}”. `
              : "Controls count keys by their kind, such as card in card:81, and this key has none. "}
            <a href={pageLink("controls")}>See the controls</a>
          </p>
        )}
      </Paged>
    </Section>
  );
}
