// Reads and writes controls so that nobody's change is overwritten.
import type * as client from "../../../client";
import { Refusal, request } from "../../api";
import { asNumber, Mistake } from "../typed";
import { type Control, readTagged } from "../wire";

const CREATE_TRIES = 3;

export interface Stored {
  body: Control;
  etag: string | undefined;
}

export function isRefusal(failure: unknown, code: Refusal["code"]): failure is Refusal {
  return failure instanceof Refusal && failure.code === code;
}

export async function readControl(name: string, signal: AbortSignal): Promise<Stored> {
  try {
    return await readTagged<client.Control>(`controls/${name}`, signal);
  } catch (failure) {
    throw isRefusal(failure, "NOT_FOUND") ? new Error(`Someone else has deleted ${name}.`) : failure;
  }
}

export async function replace(stored: Stored, control: Control, signal: AbortSignal, reset?: "true"): Promise<void> {
  const options = { signal, body: asRequest(control), ifMatch: stored.etag, query: { reset } };
  await request("PUT", `controls/${stored.body.name}`, options);
}

export async function remove({ body, etag }: Stored, signal: AbortSignal): Promise<void> {
  await request("DELETE", `controls/${body.name}`, { signal, ifMatch: etag });
}

/** It goes through the list, which reports a faulty name together with the other faults. */
export async function create(control: Control, signal: AbortSignal): Promise<void> {
  for (let tries = 1; ; tries++) {
    const { body: others, etag } = await readTagged<client.Control[]>("controls", signal);
    if (others.some(({ name }) => name === control.name))
      throw new Mistake("/name", `There is already a control named ${control.name}. Choose another name.`);
    try {
      await request("PUT", "controls", { signal, body: [control, ...others].map(asRequest), ifMatch: etag });
      return;
    } catch (failure) {
      if (failure instanceof Refusal)
        for (const detail of failure.details) detail.path = detail.path.replace(/^\/0/, "");
      if (!isRefusal(failure, "PRECONDITION_FAILED")) throw failure;
      if (tries === CREATE_TRIES) throw new Error("Others are changing the controls just now. Try again.");
    }
  }
}

function asRequest({ version: _version, countingSince: _since, progress: _progress, ...control }: Control): object {
  const { window, maxCount, maxDistinct } = control;
  const calendar = typeof window === "object" ? window : undefined;
  return {
    ...control,
    window: calendar?.startDay ? { ...calendar, startDay: asNumber(calendar.startDay) } : window,
    maxCount: maxCount && asNumber(maxCount),
    maxDistinct: maxDistinct && { ...maxDistinct, max: asNumber(maxDistinct.max) },
  };
}
