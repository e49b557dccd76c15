// The generated client, set up for this page, and its failures in words.
import {
  type ApiResponse,
  Configuration,
  ControlsApi,
  CorrectionsApi,
  DecisionsApi,
  type ErrorCode,
  type ErrorDetail,
  EventsApi,
  FetchError,
  OperationsApi,
  StatisticsApi,
  TransactionsApi,
} from "../client";
import { token } from "./session";

/** `T` with every number as the digits that the server wrote. */
export type Exact<T> = T extends number ? string : T extends object ? { [Field in keyof T]: Exact<T[Field]> } : T;

interface Failure {
  code?: ErrorCode;
  message: string;
  details?: ErrorDetail[];
}

const STRING_OR_NUMBER = /"(?:[^"\\]|\\.)*"|(-?\d[\d.eE+-]*)/g;
/** A request that has waited this long is taken for lost. */
const PATIENCE_MILLIS = 5_000;

/** An answer that is no success, as opposed to no answer. */
export class Refusal extends Error {
  readonly status: number;
  /** A proxy's answer has none. */
  readonly code: Failure["code"];
  readonly details: ErrorDetail[];

  constructor(status: number, { code, message, details = [] }: Failure) {
    super(message);
    this.status = status;
    this.code = code;
    this.details = details;
  }
}

async function throwRefusal({ response }: { response: Response }): Promise<void> {
  if (response.ok) return;
  const envelope: { error?: Failure } | undefined = await response.json().catch(() => undefined);
  const failure = envelope?.error?.message ? envelope.error : { message: `HTTP ${response.status}` };
  throw new Refusal(response.status, failure);
}

/** Its paths are relative, since the page may be under a proxy's prefix. */
export function configured(accessToken: () => string): Configuration {
  return new Configuration({
    basePath: ".",
    accessToken,
    fetchApi: (url, init) => fetch(url, { ...init, cache: "no-store" }),
    middleware: [{ post: throwRefusal }],
  });
}

const configuration = configured(() => token.peek());
export const api = {
  controls: new ControlsApi(configuration),
  corrections: new CorrectionsApi(configuration),
  decisions: new DecisionsApi(configuration),
  events: new EventsApi(configuration),
  operations: new OperationsApi(configuration),
  statistics: new StatisticsApi(configuration),
  transactions: new TransactionsApi(configuration),
};

export function patiently(signal: AbortSignal, millis = PATIENCE_MILLIS): RequestInit {
  return { signal: AbortSignal.any([signal, AbortSignal.timeout(millis)]) };
}

export function isRefusal(failure: unknown, code: ErrorCode): failure is Refusal {
  return failure instanceof Refusal && failure.code === code;
}

/** The server has no tokens, so entering one would not help. */
export function isProtected(failure: unknown): boolean {
  return isRefusal(failure, "UNAUTHORIZED") && failure.message.startsWith("protected mode");
}

export function needsToken(failure: unknown): failure is Refusal {
  return !isProtected(failure) && failure instanceof Refusal && (failure.status === 401 || failure.status === 403);
}

export function tokenRefused({ message }: Refusal): string {
  return `That token was refused: ${message}. Enter another.`;
}

export function isOutage(failure: unknown): boolean {
  if (failure instanceof Refusal) return failure.status >= 500;
  return failure instanceof FetchError || failure instanceof DOMException || failure instanceof TypeError;
}

export function explain(failure: unknown): string {
  if (failure instanceof Refusal) return `The server says: ${failure.message}.`;
  const cause = failure instanceof FetchError ? failure.cause : failure;
  const isLate = cause instanceof DOMException && cause.name === "TimeoutError";
  return isLate ? "The server does not answer in time." : "The server cannot be reached.";
}

/** For statistics, whose amounts are JSON numbers that the client would round to floats. */
export async function exact<T>(answer: Promise<ApiResponse<T>>): Promise<Exact<T>> {
  return parse(await (await answer).raw.text());
}

/** Yields a stream's events. `EventSource` is of no use here, as it cannot send a token. */
export async function* follow<T>(answer: Promise<ApiResponse<unknown>>): AsyncGenerator<Exact<T>> {
  const reader = (await answer).raw.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let piece = await reader?.read(); piece?.value !== undefined; piece = await reader?.read()) {
    const lines = (unfinished + piece.value).split("\n");
    unfinished = lines.pop() ?? "";
    yield* lines.filter((line) => line.startsWith("data:")).map((line) => parse<Exact<T>>(line.slice(5)));
  }
}

/** A browser takes `.` and `..` in a path for directories, however they are encoded, and would reach another route. */
export function fitsInPath(text: string): boolean {
  return !["", ".", ".."].includes(text);
}

function parse<T>(json: string): T {
  return JSON.parse(json.replace(STRING_OR_NUMBER, (text, digits?: string) => (digits ? `"${digits}"` : text)));
}
