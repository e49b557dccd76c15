// The list of controls.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Control, ControlTally } from "../../../client";
import { api } from "../../api";
import { grouped } from "../../format";
import { go, pageLink, parameter } from "../../routes";
import { Field } from "../fields";
import { BY_NAME, Paged, pageOf } from "../paged";
import { ChangeButton, Empty, Refused, SearchForm } from "../parts";
import { conditions, sentence } from "../sentence";
import { useLive } from "../use-live";
import { counted } from "../words";
import { CreateControl } from "./dialogs";
import { ControlRoleNote, ControlRow } from "./row";

const PAGE = 50;

export function ControlsPage(): VNode {
  const search = parameter("control");
  const [newest, setNewest] = useState("");
  const live = useLive({
    name: "",
    load: (init) => Promise.all([api.controls.listControls(init), api.statistics.getControlStatistics(init)]),
  });
  const find = (control: string): void => go(pageLink("controls", { control }), "replaceState");
  const reveal = (name: string): void => {
    setNewest(name);
    find("");
  };
  return (
    <>
      <SearchForm linkOf={(values) => pageLink("controls", values)}>
        <Field
          label="Find a control"
          name="control"
          kind="search"
          placeholder="Name or word"
          value={search}
          onValue={find}
        />
        <ChangeButton
          label="New control"
          class="primary apart"
          needs="admin"
          prepare={() => <CreateControl onCreated={reveal} />}
        />
      </SearchForm>
      <ControlRoleNote />
      <Refused live={live} />
      {live.data && <List all={live.data[0]} tallies={live.data[1].controls} search={search} newest={newest} />}
    </>
  );
}

function List(props: { all: Control[]; tallies: ControlTally[]; search: string; newest: string }): VNode {
  const { all, tallies, search, newest } = props;
  if (all.length === 0)
    return (
      <Empty title="No controls yet">
        A control is a limit such as “each card: at most 500 USD a day”. Choose New control to add one.
      </Empty>
    );
  const found = all.filter((control) => mentions(control, search));
  if (found.length === 0) return <Empty title="No control matches">Try fewer words, or clear the search.</Empty>;
  // The one that was searched for by name, or just created, must be on the first page.
  const isFirst = ({ name }: Control): number => Number(name === (search.trim() || newest));
  found.sort((one, other) => isFirst(other) - isFirst(one));
  const { items, start, next } = pageOf(found, PAGE);
  const range = found.length > PAGE ? `${grouped(start + 1)} to ${grouped(start + items.length)} of ` : "";
  return (
    <Paged labels={BY_NAME} next={next} note={range + counted(found.length, "control")}>
      <ul class="card rows">
        {items.map((control) => (
          <ControlRow key={control.name} control={control} tallies={tallies} />
        ))}
      </ul>
    </Paged>
  );
}

function mentions(control: Control, search: string): boolean {
  if (!search.trim()) return true;
  const mode = control.mode === "shadow" ? "shadow" : "enforced";
  const text = [control.name, mode, control.description, sentence(control), ...conditions(control)].join(" ");
  const words = search.toLowerCase().split(/\s+/);
  return words.every((word) => text.toLowerCase().includes(word));
}
