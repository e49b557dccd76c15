// The overrides that a key such as a company has for others, such as its cards. It has no counter in those controls.
import type { VNode } from "preact";
import type { Control, Override } from "../../../client";
import { Summary } from "../controls/summary";
import { ControlLink, Section } from "../parts";
import { read } from "../stored";
import { counted, kindOf } from "../words";
import { OverrideButtons, OverrideLayers, storedOverride } from "./override";

/** Each control takes a request. */
const MOST_CONTROLS = 50;

export interface PassedOn {
  controls: { control: Control; override: Override | undefined }[];
  leftOut: number;
}

export async function readPassedOn(key: string, all: Control[], init: RequestInit): Promise<PassedOn> {
  const inheriting = all.filter(({ inheritFrom }) => inheritFrom?.includes(kindOf(key)));
  const controls = inheriting.slice(0, MOST_CONTROLS).map(async (control) => {
    return { control, override: (await read(storedOverride(key, control.name ?? ""), init)).value };
  });
  return { controls: await Promise.all(controls), leftOut: inheriting.length - controls.length };
}

export function PassedOnSection({ of: key, passedOn }: { of: string; passedOn: PassedOn }): VNode | null {
  if (passedOn.controls.length === 0) return null;
  return (
    <Section title="Limits that it passes on to its payments">
      <ul class="standings">
        {passedOn.controls.map(({ control, override }) => (
          <li key={control.name} class="card standing">
            <h3>
              <ControlLink to={control.name ?? ""} />
            </h3>
            <Summary control={control} />
            <div class="quote">
              {override ? <OverrideLayers top={override} control={control} /> : "It has no override here."}
            </div>
            <div class="paging">
              <OverrideButtons of={key} name={control.name ?? ""} top={override} />
            </div>
          </li>
        ))}
      </ul>
      {passedOn.leftOut > 0 && (
        <p class="muted">{counted(passedOn.leftOut, "more control")} left out. Each lists its overrides.</p>
      )}
    </Section>
  );
}
