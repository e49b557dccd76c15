// Keeps a part of a page current, through outages and changes of token.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isOutage, isProtected, needsToken, patiently } from "../api";
import { pause, report, reportOf } from "../connection";
import { revision } from "../session";
import { plain } from "./messages";

const REFRESH_MILLIS = 2_000;
/** A search may read much, so a page spends at most about a tenth of its time waiting for one. */
const REST_PER_WAIT = 10;
const LONGEST_REST_MILLIS = 10_000;
const READ_MILLIS = 10_000;
/** What is shown is no longer called live once a read is this late. */
const LATE_MILLIS = 2_000;

export interface Live<T> {
  data?: T;
  /** Why the server does not give it. */
  refusal?: string;
}

interface Source<T> {
  /** What `load` reads. Another name loads at once. */
  name: string;
  load(init: RequestInit): Promise<T>;
  /** Whether to keep what is shown for now. It is read all the same, so that an outage shows. */
  isHeld?: boolean;
  everyMillis?: number;
}

/** Nothing may move between pressing a button and letting go. */
let isPressed = false;
addEventListener("pointerdown", (event) => (isPressed = event.button === 0));
for (const type of ["pointerup", "pointercancel", "contextmenu", "blur"])
  addEventListener(type, () => (isPressed = false));

export function useLive<T>(source: Source<T>): Live<T> {
  const [shown, show] = useState<Live<T>>({});
  const [lifetime] = useState(() => new AbortController());
  const latest = useRef(source);
  latest.current = source;
  useLayoutEffect(() => () => lifetime.abort(), []);
  useLayoutEffect(() => report(lifetime.signal, { state: "connecting" }), [source.name]);
  useLayoutEffect(() => {
    const run = new AbortController();
    let [isFirst, isLive] = [true, true];
    const refresh = async (): Promise<number | undefined> => {
      const start = performance.now();
      const late = setTimeout(() => isLive && report(lifetime.signal, { state: "connecting" }), LATE_MILLIS);
      let next: Live<T>;
      try {
        next = { data: await source.load(patiently(run.signal, READ_MILLIS)) };
      } catch (failure) {
        if (isOutage(failure) || isProtected(failure) || needsToken(failure)) {
          isLive = false;
          if (!run.signal.aborted) report(lifetime.signal, reportOf(failure));
          return needsToken(failure) ? LONGEST_REST_MILLIS : undefined;
        }
        next = { refusal: plain(failure instanceof Error ? failure.message : String(failure)) };
      } finally {
        clearTimeout(late);
      }
      if (run.signal.aborted) return;
      const isHeld = !isFirst && latest.current.isHeld;
      report(lifetime.signal, { state: next.refusal ? "refused" : isHeld ? "held" : "live" });
      if (isFirst || !(isHeld || isPressed)) show(next);
      [isFirst, isLive] = [false, true];
      const rest = Math.min(LONGEST_REST_MILLIS, REST_PER_WAIT * (performance.now() - start));
      return Math.max(source.everyMillis ?? REFRESH_MILLIS, rest);
    };
    (async (): Promise<void> => {
      while (!run.signal.aborted) await pause(isFirst || !document.hidden ? await refresh() : undefined);
    })();
    return () => run.abort();
  }, [source.name, revision.value]);
  return shown;
}
