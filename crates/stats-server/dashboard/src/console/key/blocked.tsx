// The blocked keys, for a reader who has not named a key yet.
import type { VNode } from "preact";
import { api } from "../../api";
import { BY_NAME, cursor, Paged } from "../paged";
import { KeyLink, Refused, Section } from "../parts";
import { useLive } from "../use-live";
import { BlockLayers } from "./block";

const PAGE = 50;

export function BlockedKeys(): VNode {
  const after = cursor();
  const live = useLive({ name: after ?? "", load: (init) => api.controls.listBlocks({ after, limit: PAGE }, init) });
  if (!live.data) return <Refused live={live} />;
  const rows = live.data.blocks.map((block) => (
    <li key={block.key} class="keyed">
      <KeyLink to={block.key} />
      <BlockLayers top={block} />
    </li>
  ));
  return (
    <Section title="Blocked keys">
      <Paged labels={BY_NAME} next={live.data.next}>
        {rows.length > 0 ? (
          <ul class="card rows">{rows}</ul>
        ) : (
          <p class="card muted">No key is blocked. To block one, look it up above.</p>
        )}
      </Paged>
    </Section>
  );
}
