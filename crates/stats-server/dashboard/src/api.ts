// Reads the API without letting a number pass through a float.
import type { Currencies, ErrorCode, ErrorResponse, History, Percentiles, Statistics, TopKeys } from "../client";

/** `T` with every number as the digits that the server wrote. */
export type Exact<T> = T extends number ? string : T extends object ? { [Field in keyof T]: Exact<T[Field]> } : T;

interface Routes {
  currencies: Currencies;
  history: History;
  percentiles: Percentiles;
  top: TopKeys;
}

type Parameters = Record<string, string>;

const TOKEN = "token";
const STRING_OR_NUMBER = /"(?:[^"\\]|\\.)*"|(-?\d[\d.eE+-]*)/g;

/** The server's own answer to a request, as opposed to no answer. */
export class Refusal extends Error {
  readonly code: ErrorCode;

  constructor({ error }: ErrorResponse) {
    super(error.message);
    this.code = error.code;
  }
}

/** It lasts as long as the tab, and never enters the URL. */
export function setToken(token: string): void {
  // A header cannot hold other characters, and no valid token does.
  sessionStorage.setItem(
    TOKEN,
    token
      .trim()
      .replace(/^Bearer\s+/i, "")
      .replace(/[^ -~]/g, "?"),
  );
}

export function hasToken(): boolean {
  return Boolean(sessionStorage.getItem(TOKEN));
}

export async function read<Route extends keyof Routes>(
  route: Route,
  parameters: Parameters,
  signal: AbortSignal,
): Promise<Exact<Routes[Route]>> {
  return parse(await (await request(route, parameters, signal)).text());
}

/** Yields the stream's events. `EventSource` is of no use here, as it cannot send a token. */
export async function* follow(parameters: Parameters, signal: AbortSignal): AsyncGenerator<Exact<Statistics>> {
  const reader = (await request("stream", parameters, signal)).body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let piece = await reader?.read(); piece?.value !== undefined; piece = await reader?.read()) {
    const lines = (unfinished + piece.value).split("\n");
    unfinished = lines.pop() ?? "";
    yield* lines.filter((line) => line.startsWith("data:")).map((line) => parse<Exact<Statistics>>(line.slice(5)));
  }
}

async function request(route: string, parameters: Parameters, signal: AbortSignal): Promise<Response> {
  const headers: Parameters = hasToken() ? { Authorization: `Bearer ${sessionStorage.getItem(TOKEN)}` } : {};
  const response = await fetch(`statistics/${route}?${query(parameters)}`, { headers, signal, cache: "no-store" });
  if (!response.ok) throw new Refusal(await response.json());
  return response;
}

/** Leaves out what is empty. */
export function query(parameters: Parameters): URLSearchParams {
  return new URLSearchParams(Object.entries(parameters).filter(([, value]) => value !== ""));
}

function parse<T>(json: string): T {
  return JSON.parse(json.replace(STRING_OR_NUMBER, (text, digits?: string) => (digits ? `"${digits}"` : text)));
}
