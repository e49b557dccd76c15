// What can be done to a key. Each resolves to what it did, or to false if it was cancelled.
import type { BlockRequest, Override, OverrideRequest } from "../../../client";
import { request } from "../../api";
import { keyText } from "../../dom";
import { summary } from "../controls/summary";
import { ask, type Question } from "../dialog";
import { endField, field, numberInput, textInput } from "../fields";
import { part } from "../parts";
import { asNumber, typedAmount, typedCount } from "../typed";
import { type Control, keyPath, type Standing, type Wire } from "../wire";

type Outcome = Promise<string | false>;

export class KeyActions {
  private readonly key: string;
  private readonly signal: AbortSignal;

  constructor(key: string, signal: AbortSignal) {
    this.key = key;
    this.signal = signal;
  }

  async block(): Outcome {
    const [reason, end] = [textInput("/reason"), endField()];
    const content = [
      this.say("Every payment with ", " will be denied, refunds aside."),
      this.key !== this.key.trim() &&
        part("p", "notice", "This key starts or ends with a space. The key without the space will stay open."),
      field("Reason", reason),
      end.field,
    ];
    const act = (): Promise<unknown> =>
      this.put("/block", { reason: reason.value.trim() || undefined, until: end.read() } satisfies BlockRequest);
    return (
      (await ask(this.signal, { title: "Block this key?", confirm: "Block", content, act })) && "The key is blocked."
    );
  }

  lift(): Outcome {
    const content = [this.say("Payments with ", " will be allowed again, as far as the controls allow them.")];
    return this.delete("/block", { title: "Lift the block?", confirm: "Lift block", content }, "The block is lifted.");
  }

  liftTemporary(): Outcome {
    const content = [this.say("The temporary block of ", " will end now. A block with no end stays.")];
    const question = { title: "Lift the temporary block?", confirm: "Lift temporary block", content };
    return this.delete("/block?temporary=true", question, "The temporary block is lifted.");
  }

  reset(): Outcome {
    const content = [
      this.say("", " starts again from zero in every control and currency, so all its limits are free again."),
      part("p", "", "Its block, overrides and denials stay. A reset cannot be undone."),
    ];
    const question = { title: "Reset this key?", confirm: "Reset", content, isDestructive: true };
    return this.delete("/counters", question, "The key is reset.");
  }

  erase(): Outcome {
    const content = [
      this.say("", " starts again from zero, and its overrides and every denial that has it are deleted."),
      part("p", "", "Within an hour its text has left the storage, though not earlier backups. This cannot be undone."),
    ];
    return this.delete(
      "",
      { title: "Erase this key?", confirm: "Erase", content, isDestructive: true },
      "The key is erased.",
    );
  }

  /** The form starts from `own`, which is one of the key's two overrides. */
  async override(standing: Standing, control: Control | undefined, own: Wire<Override> | undefined): Outcome {
    const { name, currency, override: top } = standing;
    const [temporary, lasting] = top?.until ? [top, top.standing] : [undefined, top];
    const [sum, amount] = [numberInput("/maxSum", own?.maxSum), numberInput("/maxAmount", own?.maxAmount)];
    const count = numberInput("/maxCount", own?.maxCount);
    const distinct = numberInput("/maxDistinct", own?.maxDistinct?.max);
    const [end, unit] = [endField(own?.until), currency ? ` in ${currency}` : ""];
    const content = [
      control && part("div", "quote", summary(control)),
      this.say("Give ", " limits of its own. An empty field leaves the control's limit."),
      lasting &&
        part(
          "p",
          "",
          "With an end, it lies on top of the standing override, which fills its empty fields and then returns.",
        ),
      top?.until &&
        part("p", "", "Without an end, it becomes the standing override, and the temporary one stays on top."),
      standing.maxSum && field(`Total amount${unit}`, sum),
      standing.maxAmount && field(`Largest payment${unit}`, amount),
      standing.maxCount && field("Number of payments", count),
      standing.maxDistinct && field("Number of different keys", distinct),
      end.field,
    ];
    const act = (): Promise<unknown> => {
      const [maxCount, max] = [typedCount(count), typedCount(distinct)];
      const until = end.read();
      // The form has no fields for these, so they stay as in the override that is replaced.
      const { allowOnly, denyAny, startDay, timeZone } = (until ? temporary : lasting) ?? {};
      // An earlier override may name a limit that the control no longer has.
      return this.put(`/overrides/${name}`, {
        maxSum: standing.maxSum && typedAmount(sum),
        maxAmount: standing.maxAmount && typedAmount(amount),
        maxCount: standing.maxCount && maxCount && asNumber(maxCount),
        maxDistinct: standing.maxDistinct && max && { max: asNumber(max) },
        allowOnly,
        denyAny,
        startDay: startDay && asNumber(startDay),
        timeZone,
        until,
      } satisfies Record<keyof OverrideRequest, unknown>);
    };
    const isSaved = await ask(this.signal, { title: `Override ${name}`, confirm: "Save", content, act });
    return isSaved && `The key has its own limits in ${name}.`;
  }

  removeOverrides(name: string): Outcome {
    const content = [this.say("", ` will have the usual limits of ${name} again.`)];
    const question = { title: "Remove the override?", confirm: "Remove", content };
    return this.delete(`/overrides/${name}`, question, "The override is removed.");
  }

  removeTemporaryOverride(name: string): Outcome {
    const content = [this.say("", ` will have its standing override again, or else the usual limits of ${name}.`)];
    const question = { title: "Remove the temporary override?", confirm: "Remove", content };
    return this.delete(`/overrides/${name}?temporary=true`, question, "The temporary override is removed.");
  }

  private say(before: string, after: string): HTMLElement {
    return part("p", "", before, part("b", "", keyText(this.key)), after);
  }

  private put(path: string, body: object): Promise<unknown> {
    return request("PUT", keyPath(this.key) + path, { signal: this.signal, body });
  }

  private async delete(path: string, question: Question, outcome: string): Outcome {
    // A 503 is retried, and a second reset would free the limits once more.
    const headers = { "Idempotency-Key": crypto.getRandomValues(new Uint32Array(4)).join("-") };
    const act = (): Promise<unknown> => request("DELETE", keyPath(this.key) + path, { signal: this.signal, headers });
    return (await ask(this.signal, { ...question, act })) && outcome;
  }
}
