// The small pieces that the console's pages are made of.
import type { ComponentChildren, VNode } from "preact";
import type { Role } from "../../client";
import { moment } from "../format";
import { go, pageLink } from "../routes";
import { caller, may, tokenRequest } from "../session";
import { openDialog } from "./frame";
import type { Live } from "./use-live";

interface Parent {
  children?: ComponentChildren;
}

interface ChangeButtonProps {
  label: string;
  needs: Role;
  prepare: Parameters<typeof openDialog>[0];
  /** Tells a screen reader which of many alike this is. */
  subject?: string;
  class?: string;
}

/** Opens the dialog of a change, if the token's role may make it. */
export function ChangeButton({ label, needs, prepare, subject, class: style }: ChangeButtonProps): VNode {
  return (
    <button
      type="button"
      class={style}
      disabled={!may(needs)}
      title={may(needs) ? undefined : `This needs the role ${needs}`}
      aria-label={subject && `${label}: ${subject}`}
      onClick={() => openDialog(prepare)}
    >
      {label}
    </button>
  );
}

/** Says why buttons are greyed out. `needs` has each role, and what it is for. */
export function RoleNote({ needs }: { needs: [Role, string][] }): VNode | null {
  const lacking = needs.filter(([role]) => !may(role)).map(([role, what]) => `${what} needs the role ${role}.`);
  if (lacking.length === 0) return null;
  const text = `Your token has the role ${caller.value?.role}. ${lacking.join(" ")}`;
  return (
    <div class="role-note split">
      <p class="muted">{text}</p>
      <button type="button" onClick={() => (tokenRequest.value = text)}>
        Use another token
      </button>
    </div>
  );
}

export function Refused({ live }: { live: Live<unknown> }): VNode | null {
  return live.refusal ? <p class="notice">This view cannot be shown. {live.refusal}</p> : null;
}

export function KeyLink({ to }: { to: string }): VNode {
  return (
    <a href={pageLink("key", { key: to })}>
      <bdi>{to}</bdi>
    </a>
  );
}

export function ControlLink({ to }: { to: string }): VNode {
  return <a href={pageLink("control", { name: to })}>{to}</a>;
}

export function Moment({ time }: { time: Date }): VNode {
  return (
    <time class="muted" dateTime={time.toISOString()} title={time.toISOString()}>
      {moment(time)}
    </time>
  );
}

export type Tone = "good" | "warn" | "bad" | "calm";

export function Badge({ tone, children }: { tone: Tone } & Parent): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

/** A bar for the eye alone: the exact figures stand beside it as text. */
export function Meter({ used, whole, tone }: { used: number; whole: number; tone?: Tone }): VNode {
  const share = whole > 0 ? Math.min(1, used / whole) : Math.sign(used);
  const width = share > 0 ? `max(3px, ${(share * 100).toFixed(1)}%)` : "0%";
  return <div class={`meter ${tone ?? ""}`} style={{ "--share": width }} />;
}

export function Empty({ title, children }: { title: string } & Parent): VNode {
  return (
    <div class="card empty">
      <h2>{title}</h2>
      <p class="muted">{children}</p>
    </div>
  );
}

/** `linkOf` makes the address of what the form's fields hold. */
export function SearchForm({ linkOf, children }: { linkOf(values: Record<string, string>): string } & Parent): VNode {
  const submit = (event: Event): void => {
    event.preventDefault();
    const values = new FormData(event.currentTarget as HTMLFormElement);
    go(linkOf(Object.fromEntries(values) as Record<string, string>));
  };
  return (
    <search>
      <form class="toolbar" onSubmit={submit}>
        {children}
      </form>
    </search>
  );
}

export function Section({ title, links, children }: { title: string; links?: ComponentChildren } & Parent): VNode {
  return (
    <section>
      <div class="split">
        <h2>{title}</h2>
        {links && <p class="actions">{links}</p>}
      </div>
      {children}
    </section>
  );
}
