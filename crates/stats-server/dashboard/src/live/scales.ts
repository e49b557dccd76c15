// Where the chart's labels go, and what they say.
import { clockTime, day } from "../format";

const DAY = 86_400_000;
const TICK_SECONDS = [
  1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1_800, 3_600, 7_200, 21_600, 43_200, 86_400, 172_800, 604_800, 2_592_000,
  7_776_000,
];
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const scientific = new Intl.NumberFormat("en", { notation: "scientific", maximumSignificantDigits: 2 });

/** Round times by the reader's clock, at least `gap` apart. Midnight is labelled with its date. */
export function timeLabels(start: number, end: number, gap: number): [time: number, label: string][] {
  const apart = TICK_SECONDS.map((seconds) => seconds * 1_000).find((millis) => millis > gap) ?? end - start;
  const offset = (time: number): number => new Date(time).getTimezoneOffset() * 60_000;
  const labels = new Map<number, string>();
  for (let local = Math.floor((start - offset(start)) / apart) * apart; local < end + DAY; local += apart) {
    const time = local + offset(local + offset(local));
    if (time > end) break;
    if (time >= start) labels.set(time, (local % DAY === 0 ? day : clockTime)(new Date(time)));
  }
  return [...labels];
}

/** At most seven characters, which is all that the margin holds. */
export function levelLabel(level: number): string {
  const size = Math.abs(level);
  return (size === 0 || (size >= 0.01 && size < 1e15) ? compact : scientific).format(level).replace("E", "e");
}

/** To a round number, so that the scale does not change with every bar. */
export function roundUp(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(value));
  return value === 0 ? 0 : unit * ([1, 1.5, 2, 3, 4, 5, 6, 8].find((factor) => factor * unit >= value) ?? 10);
}
