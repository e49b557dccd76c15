// What the live page has last heard from the server.
import { batch, signal } from "@preact/signals";
import type { Currencies, KeyStatistics, Percentiles, Point, Statistics } from "../../client";
import type { Exact } from "../api";
import type { Action } from "../connection";
import type { Selection } from "./selection";
import type { Traffic } from "./traffic";

export type Panel = "total" | "history" | "spread" | "top";

/** One event of the stream, and what it is about. */
export interface Reading {
  figures: Exact<Statistics>;
  currency: string;
  key: string;
  /** Such as "the last 60 seconds". */
  period: string;
  areKeysLocked: boolean;
}

/** It names its currency, since another may be the busiest by the time that a key is picked. */
export interface Ranking extends Pick<Selection, "window" | "currency" | "by"> {
  keys: Exact<KeyStatistics>[];
  scope?: string;
  /** Why there are no keys. */
  emptiness?: string;
  action?: Action;
}

export const reading = signal<Reading | undefined>(undefined);
export const traffic = signal<(Traffic & { scope: string }) | undefined>(undefined);
/** They stay until the server names new ones, so that the next arrow key has somewhere to go. */
export const choices = signal<(Exact<Currencies> & Pick<Selection, "window">) | undefined>(undefined);
export const points = signal<Exact<Point>[]>([]);
export const percentiles = signal<Exact<Percentiles> | undefined>(undefined);
export const ranking = signal<Ranking | undefined>(undefined);
export const failures = signal<Partial<Record<Panel, string>>>({});

export function scopeOf({ window, key }: Selection): string {
  return `${window} ${key}`;
}

/** The currencies and the top keys stay while one is picked from them. */
export function clear(selection: Selection): void {
  const [{ window, currency, by }, top] = [selection, ranking.peek()];
  batch(() => {
    reading.value = undefined;
    percentiles.value = undefined;
    points.value = [];
    failures.value = {};
    if (traffic.peek()?.scope !== scopeOf(selection)) traffic.value = undefined;
    if (window !== top?.window || by !== top.by || (currency && currency !== top.currency)) ranking.value = undefined;
  });
}
