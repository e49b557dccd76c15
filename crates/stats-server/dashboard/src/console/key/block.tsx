// A key's blocks, and the dialogs that change them.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Block } from "../../../client";
import { api } from "../../api";
import { blockFacts, layers } from "../changes/facts";
import { type Attempt, Dialog } from "../dialog";
import { binder } from "../draft";
import { EndField, Field } from "../fields";
import { ChangeButton } from "../parts";
import { blockInWords } from "../sentence";
import { read, readExisting, requireConsent, type Stored, type Subject, useStored } from "../stored";
import { typedTime } from "../typed";

interface About {
  of: string;
  first: Stored<Block>;
}

export function storedBlock(key: string): Subject<Block> {
  return {
    noun: "block",
    get: (init) => api.controls.getBlockRaw({ key }, init),
    facts: blockFacts,
    events: { key, type: ["block"] },
  };
}

export function BlockLayers({ top }: { top: Block | undefined }): VNode | null {
  if (!top) return null;
  return (
    <div class="layers">
      <p>{blockInWords(top)}</p>
      {top.standing && <p class="beneath">After that: {blockInWords(top.standing)}</p>}
    </div>
  );
}

export function BlockButtons({ of, top }: { of: string; top: Block | undefined }): VNode {
  const { temporary, standing } = layers(top);
  const lift = (label: string, onlyTemporary: boolean): VNode => (
    <ChangeButton
      label={label}
      needs="operator"
      prepare={async (init) => (
        <LiftBlock of={of} first={await readExisting(storedBlock(of), init)} onlyTemporary={onlyTemporary} />
      )}
    />
  );
  return (
    <>
      <ChangeButton
        label={standing ? "Change block" : "Block"}
        class={standing ? undefined : "primary"}
        needs="operator"
        prepare={async (init) => <BlockKey of={of} first={await read(storedBlock(of), init)} />}
      />
      {temporary && lift("Lift temporary block", true)}
      {standing && lift(temporary ? "Lift both blocks" : "Lift block", false)}
    </>
  );
}

function Present({ top }: { top: Block | undefined }): VNode | null {
  if (!top) return null;
  return (
    <div class="quote">
      <BlockLayers top={top} />
    </div>
  );
}

function BlockKey({ of: key, first }: About): VNode {
  const [stored, guard] = useStored(storedBlock(key), first, false);
  const [draft, setDraft] = useState({ reason: layers(stored).standing?.reason ?? "", until: "" });
  const bind = binder(draft, setDraft);
  const act = async (attempt: Attempt): Promise<string> => {
    const blockRequest = { reason: draft.reason.trim() || undefined, until: typedTime(draft.until) };
    const replaced = layers(stored)[blockRequest.until ? "temporary" : "standing"];
    if (replaced)
      requireConsent(attempt, "Replace it", `This replaces a block that the key has. ${blockInWords(replaced)}`);
    await guard(attempt, (condition) => api.controls.blockKey({ key, blockRequest, ...condition }, attempt.init));
    return "The key is blocked.";
  };
  return (
    <Dialog title="Block this key?" confirm="Block" act={act}>
      <Present top={stored} />
      <p>
        Every payment with <bdi class="named">{key}</bdi> will be denied, refunds aside.
      </p>
      {stored && <p>A block with an end lies on top of one without. Each replaces only the one of its own sort.</p>}
      {key !== key.trim() && (
        <p class="notice">This key starts or ends with a space. The key without the space will stay open.</p>
      )}
      <Field {...bind("reason")} label="Reason" />
      <EndField {...bind("until")} />
    </Dialog>
  );
}

function LiftBlock({ of: key, first, onlyTemporary }: About & { onlyTemporary: boolean }): VNode {
  const [stored, guard] = useStored(storedBlock(key), first, true);
  const which = onlyTemporary ? "temporary block" : "block";
  const isStillBlocked = onlyTemporary && layers(stored).standing;
  const act = async (attempt: Attempt): Promise<string> => {
    await guard(attempt, ({ ifMatch }) =>
      api.controls.unblockKey({ key, ifMatch, temporary: onlyTemporary || undefined }, attempt.init),
    );
    return `The ${which} is lifted.`;
  };
  return (
    <Dialog title={`Lift the ${which}?`} confirm={`Lift ${which}`} act={act}>
      <Present top={stored} />
      <p>
        Payments with <bdi class="named">{key}</bdi>{" "}
        {isStillBlocked
          ? "stay denied, since its block with no end stays."
          : "will be allowed again, as far as the controls allow them."}
      </p>
    </Dialog>
  );
}
