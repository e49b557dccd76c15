// Changes a control, an override or a block only as it was shown, so that nobody's change is overwritten unseen.
import { useState } from "preact/hooks";
import type { ApiResponse, ListEventsRequest } from "../../client";
import { api, isRefusal } from "../api";
import { moment } from "../format";
import { Differences } from "./changes/differences";
import type { Facts } from "./changes/facts";
import { type Attempt, Caution } from "./dialog";

/** Without a value, nothing is stored. */
export interface Stored<T> {
  value?: T;
  etag?: string;
}

export interface Subject<T> {
  noun: string;
  get(init: RequestInit): Promise<ApiResponse<T>>;
  facts(value: T | undefined): Facts;
  /** Finds its changes. */
  events: ListEventsRequest;
}

type Condition = { ifMatch?: string; ifNoneMatch?: "*" };

/** `adopt` takes someone else's version into the form. */
type Guard<T> = (
  attempt: Attempt,
  write: (condition: Condition) => Promise<unknown>,
  adopt?: (theirs: T | undefined) => void,
) => Promise<void>;

export async function read<T>(subject: Subject<T>, init: RequestInit): Promise<Stored<T>> {
  try {
    const answer = await subject.get(init);
    return { value: await answer.value(), etag: answer.raw.headers.get("ETag") ?? undefined };
  } catch (failure) {
    if (isRefusal(failure, "NOT_FOUND")) return {};
    throw failure;
  }
}

/** For a change that needs it to exist. */
export async function readExisting<T>(subject: Subject<T>, init: RequestInit): Promise<Stored<T>> {
  const stored = await read(subject, init);
  if (!stored.value) throw gone(subject);
  return stored;
}

function gone({ noun }: Subject<unknown>): Error {
  return new Error(`This ${noun} is no longer there: it has ended, or someone else has removed it.`);
}

/** Throws a caution unless this very one has been ticked, so that no consent covers what was not shown. */
export function requireConsent({ accepted }: Attempt, consent: string, text: string): void {
  if (!accepted.has(text)) throw new Caution(text, consent, <p>{text}</p>);
}

export function useStored<T>(subject: Subject<T>, first: Stored<T>, mustExist: boolean): [T | undefined, Guard<T>] {
  const [stored, setStored] = useState(first);
  const guard: Guard<T> = async ({ init }, write, adopt) => {
    try {
      await write(stored.value ? { ifMatch: stored.etag } : { ifNoneMatch: "*" });
    } catch (failure) {
      if (!isRefusal(failure, "PRECONDITION_FAILED") && !isRefusal(failure, "NOT_FOUND")) throw failure;
      const theirs = await (mustExist ? readExisting : read)(subject, init);
      if (theirs.etag === stored.etag) throw failure;
      const [latest] = (await api.events.listEvents({ ...subject.events, order: "newest", limit: 1 }, init)).events;
      setStored(theirs);
      adopt?.(theirs.value);
      const who = latest ? ` Its last change was by ${latest.actor}, at ${moment(latest.time)}.` : "";
      throw new Caution(
        "conflict",
        "I have read their change",
        <>
          <p>
            <b>Someone else changed this {subject.noun} while you had it open, so nothing was done.</b>
            {who}
          </p>
          <Differences before={subject.facts(stored.value)} after={subject.facts(theirs.value)} />
          {adopt && <p>The form now has their change and yours. Where you both changed one field, it has yours.</p>}
        </>,
      );
    }
  };
  return [stored.value, guard];
}
