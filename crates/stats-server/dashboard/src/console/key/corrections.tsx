// Resetting and erasing a key. The server answers both alike whether or not it knows the key, so the page finds out.
import type { VNode } from "preact";
import { api } from "../../api";
import { type Attempt, Dialog } from "../dialog";
import { ChangeButton } from "../parts";
import { readDossier } from "./dossier";

interface About {
  of: string;
  isKnown: boolean;
}

export function CorrectionButtons({ of }: { of: string }): VNode {
  const reset = async (init: RequestInit): Promise<VNode> => (
    <Reset of={of} isKnown={(await readDossier(of, [], init)).isKnown} />
  );
  const erase = async (init: RequestInit): Promise<VNode> => {
    const { status, isKnown } = await readDossier(of, [], init);
    if (status?.block) throw new Error("A blocked key cannot be erased: lift its block first");
    return <Erase of={of} isKnown={isKnown} />;
  };
  return (
    <>
      <ChangeButton label="Reset" class="danger" needs="operator" prepare={reset} />
      <ChangeButton label="Erase" class="danger" needs="admin" prepare={erase} />
    </>
  );
}

export function UnknownKey(): VNode {
  return (
    <p class="notice">Nothing is on record for this key. A key must match exactly, in letter case and spaces too.</p>
  );
}

function Reset({ of: key, isKnown }: About): VNode {
  const act = async ({ init, idempotencyKey }: Attempt): Promise<string> => {
    await api.corrections.resetKey({ key, idempotencyKey }, init);
    return isKnown ? "The key is reset." : "Nothing was on record to reset. Check the key’s spelling.";
  };
  return (
    <Dialog title="Reset this key?" confirm="Reset" isDestructive act={act}>
      {!isKnown && <UnknownKey />}
      <p>
        <bdi class="named">{key}</bdi> starts again from zero in every control and currency, so all its limits are free
        again.
      </p>
      <p>Its block, overrides and payments stay. A reset cannot be undone.</p>
    </Dialog>
  );
}

function Erase({ of: key, isKnown }: About): VNode {
  const act = async ({ init, idempotencyKey }: Attempt): Promise<string> => {
    await api.corrections.eraseKey({ key, idempotencyKey }, init);
    return isKnown ? "The key is erased." : "Nothing was on record to erase. Check the key’s spelling.";
  };
  return (
    <Dialog title="Erase this key?" confirm="Erase" isDestructive act={act}>
      {!isKnown && <UnknownKey />}
      <p>
        <bdi class="named">{key}</bdi> starts again from zero, and its overrides and every denial that has it are
        deleted. Its payments stay, under their other keys.
      </p>
      <p>Within an hour its text has left the storage, though not earlier backups. This cannot be undone.</p>
    </Dialog>
  );
}
