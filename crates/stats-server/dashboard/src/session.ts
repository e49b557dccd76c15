// Who uses the page. The token lasts as long as the tab, and never enters the URL.
import { batch, signal } from "@preact/signals";
import { type Caller, Role } from "../client";

const STORED_AS = "token";
const ROLES = Object.values(Role);

export const token = signal(sessionStorage.getItem(STORED_AS) ?? "");
export const caller = signal<Caller | undefined>(undefined);
/** Rises when all that is shown should be read again at once. */
export const revision = signal(0);
/** Why the prompt lies above the page, if it does. */
export const tokenRequest = signal("");

export function signIn(accepted: string, as: Caller): void {
  sessionStorage.setItem(STORED_AS, accepted);
  batch(() => {
    token.value = accepted;
    caller.value = as;
    tokenRequest.value = "";
    revision.value++;
  });
}

/** While the role is unknown, the server is left to say. */
export function may(role: Role): boolean {
  return !caller.value || ROLES.indexOf(caller.value.role) >= ROLES.indexOf(role);
}
