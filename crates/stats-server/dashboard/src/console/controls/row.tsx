// One control, how often it is exceeded, and what can be done to it.
import type { VNode } from "preact";
import type { Control, ControlTally } from "../../../client";
import { moment } from "../../format";
import { pageLink } from "../../routes";
import { Badge, ChangeButton, ControlLink, Meter, RoleNote } from "../parts";
import { readExisting } from "../stored";
import { counted } from "../words";
import { type About, DeleteControl, EditControl, SetMode, storedControl } from "./dialogs";
import { Summary } from "./summary";

export function ControlRoleNote(): VNode {
  return <RoleNote needs={[["admin", "Changing a control"]]} />;
}

export function ControlRow({ control, tallies }: { control: Control; tallies: ControlTally[] }): VNode {
  const [name, isShadow] = [control.name ?? "", control.mode === "shadow"];
  const action = (label: string, dialog: (about: About) => VNode, style?: string): VNode => (
    <ChangeButton
      label={label}
      subject={name}
      class={style}
      needs="admin"
      prepare={async (init) => dialog({ name, first: await readExisting(storedControl(name), init) })}
    />
  );
  const tally = tallies.find((own) => own.name === name);
  return (
    <li class="control" data-name={name}>
      <div class="about">
        <div class="titled">
          <h2>
            <ControlLink to={name} />
          </h2>
          <Badge tone={isShadow ? "warn" : "good"}>{isShadow ? "Shadow" : "Enforced"}</Badge>
        </div>
        <Summary control={control} />
        {control.description && <p class="muted description">{control.description}</p>}
      </div>
      <div class="tally">{tally && howOften(tally)}</div>
      <div class="actions">
        {action(isShadow ? "Enforce" : "To shadow", (about) => (
          <SetMode {...about} mode={isShadow ? "enforce" : "shadow"} />
        ))}
        {action("Edit", (about) => (
          <EditControl {...about} />
        ))}
        {action(
          "Delete",
          (about) => (
            <DeleteControl {...about} />
          ),
          "danger",
        )}
      </div>
    </li>
  );
}

function howOften({ name, mode, applied, exceeded, since }: ControlTally): VNode {
  if (applied === 0) return <p class="muted">It has applied to no payment since {moment(since)}.</p>;
  const percent = (100 * exceeded) / applied;
  return (
    <>
      <p class="split">
        <a href={pageLink("payments", { control: name, status: "exceeded" })}>Exceeded {counted(exceeded, "time")}</a>
        <b>{percent > 0 && percent < 0.1 ? "under 0.1%" : `${Number(percent.toFixed(1))}%`}</b>
      </p>
      <Meter used={exceeded} whole={applied} tone={mode === "shadow" ? "warn" : "bad"} />
      <p class="muted">
        in {counted(applied, "payment")} since {moment(since)}
      </p>
    </>
  );
}
