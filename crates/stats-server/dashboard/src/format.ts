// Amounts are formatted as text, so they stay exact.

const UNITS: [string, string, number][] = [
  ["d", "day", 86_400_000],
  ["h", "hour", 3_600_000],
  ["m", "minute", 60_000],
  ["s", "second", 1_000],
  ["ms", "millisecond", 1],
];

/** Thousands are set apart by a narrow space, which no country reads as a decimal sign. */
export function grouped(digits: string | number): string {
  const [whole = "", fraction] = String(digits).split(".");
  return (
    whole.replace(/\B(?=(\d{3})+$)/g, "\u202f").replace("-", "−") + (fraction ? `.${fraction.padEnd(2, "0")}` : "")
  );
}

/** A duration as the API spells it, and in words. */
export function duration(millis: number): { spelled: string; words: string } {
  const fits = ([, , length]: [string, string, number]): boolean =>
    millis % length === 0 && (millis > length || length <= 1_000);
  const [unit, name, length] = UNITS.find(fits) ?? ["ms", "millisecond", 1];
  const count = millis / length;
  return { spelled: `${count}${unit}`, words: `${count} ${name}${count === 1 ? "" : "s"}` };
}

export function clockTime(time: Date): string {
  return time.toLocaleTimeString("en-GB");
}

export function day(time: Date): string {
  const year = time.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return time.toLocaleDateString("en-GB", { day: "numeric", month: "short", year });
}

/** In the reader's time zone, and with the date unless it is today. */
export function moment(time: Date): string {
  return time.toDateString() === new Date().toDateString() ? clockTime(time) : `${day(time)}, ${clockTime(time)}`;
}
