// What differs between two versions, before and after.
import type { VNode } from "preact";
import type { Facts } from "./facts";

export function Differences({ before, after }: { before: Facts; after: Facts }): VNode | null {
  const labels = Object.keys({ ...after, ...before }).filter(
    (label) => JSON.stringify(before[label] ?? []) !== JSON.stringify(after[label] ?? []),
  );
  if (labels.length === 0) return null;
  return (
    <table class="differences">
      <thead>
        <tr>
          <th scope="col">What</th>
          <th scope="col">Before</th>
          <th scope="col">After</th>
        </tr>
      </thead>
      <tbody>
        {labels.map((label) => (
          <tr key={label}>
            <th scope="row">{label}</th>
            <td>{cell(before[label], after[label], "del")}</td>
            <td>{cell(after[label], before[label], "ins")}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** In a list, the keys that the other side lacks are marked. */
function cell(own: Facts[string], other: Facts[string], Mark: "del" | "ins"): VNode {
  if (!own?.length) return <span class="muted">Not set</span>;
  if (!Array.isArray(own)) return <bdi>{own}</bdi>;
  const marked = (key: string): VNode | string =>
    Array.isArray(other) && !other.includes(key) ? <Mark>{key}</Mark> : key;
  return <>{own.map((key, place) => [place > 0 && ", ", <bdi key={key}>{marked(key)}</bdi>])}</>;
}
