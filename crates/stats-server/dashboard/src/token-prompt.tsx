// Asks for a token, and tries it before it replaces the one in use.
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { OperationsApi } from "../client";
import { configured, explain, needsToken, patiently, tokenRefused } from "./api";
import { useOpenDialog } from "./focus";
import { signIn, tokenRequest } from "./session";

/** A modal one can be cancelled. Any other sits in the page, which stays usable. */
export function TokenPrompt({ reason, isModal }: { reason: string; isModal: boolean }): VNode {
  const dialog = useOpenDialog(isModal);
  const [typed, setTyped] = useState("");
  const [fault, setFault] = useState("");
  const [open] = useState(() => new AbortController());
  useLayoutEffect(() => () => open.abort(), []);
  const cancel = (): void => {
    tokenRequest.value = "";
  };
  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    // A header cannot hold other characters, and no valid token does.
    const candidate = typed
      .trim()
      .replace(/\s+/g, " ")
      .replace(/[^ -~]/g, "?");
    setTyped("");
    try {
      const caller = await new OperationsApi(configured(() => candidate)).getCaller(patiently(open.signal));
      if (!isModal) document.getElementById("title")?.focus();
      signIn(candidate, caller);
    } catch (failure) {
      setFault(needsToken(failure) ? tokenRefused(failure) : explain(failure));
    }
  };
  return (
    <dialog id="sign-in" aria-labelledby="sign-in-text" ref={dialog} onCancel={cancel}>
      <p id="sign-in-text" aria-live="polite">
        {fault || reason}
      </p>
      <form onSubmit={submit}>
        <label>
          Token
          <input
            id="token"
            type="password"
            autocomplete="off"
            required
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        </label>
        <button type="submit" class="primary">
          Connect
        </button>
        {isModal && (
          <button type="button" onClick={cancel}>
            Cancel
          </button>
        )}
      </form>
    </dialog>
  );
}
