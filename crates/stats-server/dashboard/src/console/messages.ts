// The server's messages, in the words of the forms.

const PHRASES: [RegExp, string][] = [
  [/^(\/[\w/-]*)?: /, ""],
  [/(^|is not accepted: )send (a string of )?/, "$1enter "],
  [/^(is|has|would|cannot|needs) /, "this $1 "],
  [/, as a JSON number or a string|, or for a calendar period .*/, ""],
  [/give a duration such as 24h, or a calendar.*/, "choose a period"],
  [/enter a string without/, "enter it without"],
];

/** Only outside quotes, which hold what was typed. */
const TERMS: Record<string, string> = {
  maxSum: "a total amount",
  maxCount: "a number of payments",
  maxDistinct: "a number of different keys",
  maxAmount: "a largest payment",
  "in allowOnly too": "among the allowed keys too",
  "in when too": "under “Only with these keys” too",
  "in unless too": "under “Not with these keys” too",
  allowOnly: "allowed keys",
  denyAny: "denied keys",
  startDay: "a start day",
  timeZone: "a time zone",
  inheritFrom: "“Overrides also from”",
  "as per": "as “Kind of key”",
  "of per": "of “Kind of key”",
  "no per": "no kind of key",
  per: "a kind of key",
  "of and max": "the number and the kind",
  "without until": "without an end",
  "a window": "a period",
  "a ceiling": "a limit",
  "366d": "366 days",
  "leave it out": "leave it empty",
  "give each as an item of its own": "put each on a line of its own",
};
const QUOTE_OR_TERM = new RegExp(`"[^"]*"|“[^”]*”|(?<![\\w-])(${Object.keys(TERMS).join("|")})(?![\\w-])`, "g");

/** As a sentence. */
export function plain(message: string): string {
  const text = PHRASES.reduce((own, [phrase, words]) => own.replace(phrase, words), message).replace(
    QUOTE_OR_TERM,
    (whole, term?: string) => (term ? TERMS[term] : whole),
  );
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}${/[.?]$/.test(text) ? "" : "."}`;
}
