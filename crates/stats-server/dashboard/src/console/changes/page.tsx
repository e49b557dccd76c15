// The audit trail, newest first and live.
import type { VNode } from "preact";
import type { EventFilter } from "../../../client";
import { pageLink, parameter, route } from "../../routes";
import { Filter } from "../fields";
import { BY_TIME, cursor, Paged } from "../paged";
import { Refused, SearchForm } from "../parts";
import { useLive } from "../use-live";
import { localZone } from "../words";
import { ChangeList, GROUPS, readChanges } from "./list";

const PAGE = 25;

export function ChangesPage(): VNode {
  const [key, control, type] = ["key", "control", "type"].map(parameter);
  const query = {
    key: key || undefined,
    control: control.trim() || undefined,
    type: type ? [type as EventFilter] : undefined,
    after: cursor(),
    limit: PAGE,
  };
  const live = useLive({ name: String(route.value.parameters), load: (init) => readChanges(query, init) });
  const page = live.data;
  const note = `Times are in your time zone, ${localZone()}.${page?.missed ? " Older changes are no longer kept." : ""}`;
  return (
    <>
      <SearchForm linkOf={(values) => pageLink("changes", values)}>
        <Filter label="Key" name="key" value={key} placeholder="Any" />
        <Filter label="Control" name="control" value={control} placeholder="Any" />
        <Filter label="Kind of change" name="type" value={type} options={{ "": "Any", ...GROUPS }} />
        <button type="submit">Filter</button>
        {(key || control || type) && <a href={pageLink("changes")}>Show all</a>}
      </SearchForm>
      <Refused live={live} />
      {page && (
        <Paged labels={BY_TIME} next={page.more ? page.next : undefined} note={note}>
          <ChangeList events={page.events} />
        </Paged>
      )}
    </>
  );
}
