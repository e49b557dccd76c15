// One control, with its overrides and its latest changes.
import type { VNode } from "preact";
import type { Control, OverridePage } from "../../../client";
import { api, fitsInPath } from "../../api";
import { pageLink, parameter } from "../../routes";
import { ChangeList, readChanges } from "../changes/list";
import { OverrideLayers } from "../key/override";
import { BY_NAME, cursor, Paged } from "../paged";
import { Empty, KeyLink, Refused, Section } from "../parts";
import { read } from "../stored";
import { useLive } from "../use-live";
import { storedControl } from "./dialogs";
import { ControlRoleNote, ControlRow } from "./row";

const OVERRIDES = 25;
const CHANGES = 5;

export function ControlPage(): VNode {
  const name = parameter("name");
  return fitsInPath(name) ? <Details key={name} name={name} /> : <Missing />;
}

function Details({ name }: { name: string }): VNode {
  const after = cursor();
  const live = useLive({
    name: after ?? "",
    load: async (init) => {
      const [{ value: control }, { controls: tallies }, { events }] = await Promise.all([
        read(storedControl(name), init),
        api.statistics.getControlStatistics(init),
        readChanges({ control: name, limit: CHANGES }, init),
      ]);
      const overrides = control && (await api.controls.listOverrides({ name, after, limit: OVERRIDES }, init));
      return { control, tallies, events, overrides };
    },
  });
  if (!live.data) return <Refused live={live} />;
  const { control, tallies, events, overrides } = live.data;
  return (
    <>
      <ControlRoleNote />
      {control ? (
        <ul class="card rows">
          <ControlRow control={control} tallies={tallies} />
        </ul>
      ) : (
        <Missing />
      )}
      {control && overrides && <Overrides control={control} page={overrides} />}
      <Section title="Latest changes" links={<a href={pageLink("changes", { control: name })}>All its changes</a>}>
        <ChangeList events={events} />
      </Section>
    </>
  );
}

function Missing(): VNode {
  return (
    <Empty title="There is no such control now">
      <a href={pageLink("controls")}>See the controls</a>
    </Empty>
  );
}

function Overrides({ control, page }: { control: Control; page: OverridePage }): VNode {
  const payments = <a href={pageLink("payments", { control: control.name ?? "" })}>Its payments</a>;
  return (
    <Section title="Overrides" links={payments}>
      <Paged labels={BY_NAME} next={page.next}>
        {page.overrides.length === 0 ? (
          <p class="card muted">No key has limits of its own here. To give it some, look it up under Key.</p>
        ) : (
          <ul class="card rows">
            {page.overrides.map((override) => (
              <li key={override.key} class="keyed">
                <KeyLink to={override.key} />
                <OverrideLayers top={override} control={control} />
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </Section>
  );
}
