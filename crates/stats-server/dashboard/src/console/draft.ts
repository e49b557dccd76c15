// What is typed into a form, and how it meets someone else's change.
import type { FieldProps } from "./fields";
import { typedKeys } from "./typed";

export type Draft<Name extends string> = Record<Name, string>;
export type Bind<Name extends string> = (name: Name) => Pick<FieldProps, "value" | "onValue" | "path">;

export function binder<Name extends string>(draft: Draft<Name>, change: (next: Draft<Name>) => void): Bind<Name> {
  return (name) => ({ path: `/${name}`, value: draft[name], onValue: (text) => change({ ...draft, [name]: text }) });
}

/** As text for a field. */
export function shown(value: string | number | string[] | null | undefined): string {
  return Array.isArray(value) ? value.join("\n") : String(value ?? "");
}

/**
 * `theirs` with what `mine` has changed since `base`. Of `lists`, that is each key that was added or taken out. Fields that
 * are `together` mean nothing apart, so they come from one side.
 */
export function merged<Name extends string>(
  [base, mine, theirs]: Draft<Name>[],
  lists: Name[],
  together: Name[] = [],
): Draft<Name> {
  const isChanged = (name: Name): boolean => mine[name] !== base[name];
  const field = (name: Name): string => {
    if (!(together.includes(name) ? together.some(isChanged) : isChanged(name))) return theirs[name];
    if (!lists.includes(name)) return mine[name];
    const [old, own, other] = [base, mine, theirs].map((draft) => typedKeys(draft[name]));
    const kept = other.filter((key) => own.includes(key) || !old.includes(key));
    return shown([...new Set([...kept, ...own.filter((key) => !old.includes(key))])]);
  };
  return Object.fromEntries(Object.keys(base).map((name) => [name, field(name as Name)])) as Draft<Name>;
}

/** `stored` with the fields that the form has changed. The others keep even what a form cannot show exactly. */
export function edited<T extends object>(stored: T, untouched: T, typed: T): T {
  const isChanged = ([name, value]: [string, unknown]): boolean =>
    JSON.stringify(value) !== JSON.stringify(untouched[name as keyof T]);
  return { ...stored, ...Object.fromEntries(Object.entries(typed).filter(isChanged)) };
}
