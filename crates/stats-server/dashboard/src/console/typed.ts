// Reads what people type. An amount that is none at all goes to the server, which says what it takes.

/** A fault that the page finds by itself. `path` names the field. */
export class Mistake extends Error {
  readonly path: string;

  constructor(path: string, message: string) {
    super(message);
    this.path = path;
  }
}

/** The whole part, with one sign between its thousands, and then a fraction after another sign. */
const GROUPED = /^([1-9]\d{0,2}([\s'’.,])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/;
const UNGROUPED = /^(\d*)[.,](\d+)$/;
const AMBIGUOUS = /^([1-9]\d{0,2}|[1-9]\d*(?=,))[.,](\d{3})$/;

/** As exact digits with a decimal point, or nothing if it is empty. What the server wrote, `stored`, has a point. */
export function typedAmount(path: string, typed: string, stored: string): string | undefined {
  const text = typed.trim();
  if (text === stored) return text || undefined;
  const [, whole, rest] = AMBIGUOUS.exec(text) ?? [];
  if (whole) {
    const advice = `Write ${whole}${rest} if you mean thousands, or ${whole}.${rest}0 if you mean decimals.`;
    throw new Mistake(path, `“${text}” can be read in two ways. ${advice}`);
  }
  return digits(text) || undefined;
}

/** A count has no decimals, so `1,000` is a thousand. */
export function typedCount(path: string, typed: string): number | undefined {
  const text = digits(typed.trim());
  if (!/^\d{0,16}$/.test(text)) throw new Mistake(path, "Enter a whole number, such as 5.");
  return text ? Number(text) : undefined;
}

/** A percentage, as a share of one. */
export function typedShare(path: string, typed: string): string | undefined {
  const text = typed.trim().replace(/\s*%$/, "").replace(",", ".");
  if (!text) return undefined;
  // Whoever types 0.8 most likely means 80.
  if (!/^\d+(\.\d+)?$/.test(text) || Number(text) <= 1 || Number(text) > 100)
    throw new Mistake(path, "Enter a percentage above 1 and up to 100, such as 80.");
  return `${Number(text)}e-2`;
}

/** One on each line. A key may have spaces, so a line is parted only if each piece is a whole key, as in `mcc:1 mcc:2`. */
export function typedKeys(typed: string): string[] {
  return typed.split("\n").flatMap((line) => {
    const pieces = typedWords(line);
    return pieces.every((piece) => /^[^:]+:./.test(piece)) ? pieces : line.trim();
  });
}

/** Like `typedKeys`, but refuses a new line that looks like several keys and would match none. */
export function typedList(path: string, typed: string, stored: string): string[] {
  const [keys, known] = [typedKeys(typed), typedKeys(stored)];
  const several = keys.find((key) => !known.includes(key) && /^([^:]+:)(\d+(\s+\d+)+$|.*\s\1)/.test(key));
  if (several)
    throw new Mistake(path, `“${several}” looks like several keys. Write each in full, on a line of its own.`);
  return keys;
}

export function typedWords(typed: string): string[] {
  return typed.split(/[\s,;]+/).filter(Boolean);
}

/** A time as a `datetime-local` field holds it. */
export function asLocal(time: Date | undefined): string {
  if (!time || Number.isNaN(+time)) return "";
  return new Date(+time - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** A time that is left alone keeps its seconds. */
export function typedTime(typed: string, stored?: Date): string | undefined {
  return (typed === asLocal(stored) ? stored : typed ? new Date(typed) : undefined)?.toISOString();
}

function digits(text: string): string {
  const [, thousands, , decimals] = GROUPED.exec(text) ?? [];
  if (thousands) return thousands.replace(/\D/g, "") + (decimals ? `.${decimals}` : "");
  const [, whole, fraction] = UNGROUPED.exec(text) ?? [];
  return fraction ? `${whole || "0"}.${fraction}` : text;
}
