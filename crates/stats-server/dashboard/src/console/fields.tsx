// The fields of a form. In a dialog, each has the JSON Pointer that the server's errors give for it.
import { type ComponentChildren, createContext, type VNode } from "preact";
import { useContext, useId, useLayoutEffect, useState } from "preact/hooks";
import type { ErrorDetail } from "../../client";
import { localZone } from "./words";

export interface FieldProps {
  label: string;
  value: string;
  onValue(value: string): void;
  name?: string;
  path?: string;
  hint?: string;
  placeholder?: string;
  readOnly?: boolean;
  /** A number's input is not of the type `number`, which reads a comma by the browser's language and may drop it. */
  kind?: "number" | "lines" | "time" | "zone" | "search";
  options?: Record<string, string>;
}

/** Each has the path of its field. */
export const Faults = createContext<ErrorDetail[]>([]);

export function Field({ label, value, onValue, path, hint, kind, options, ...rest }: FieldProps): VNode {
  const id = useId();
  const faults = useContext(Faults).filter((fault) => fault.path === path);
  const shared = {
    id,
    value,
    name: rest.name,
    "data-path": path,
    "aria-describedby": `${id}-fault ${id}-hint`,
    "aria-invalid": faults.length > 0 || undefined,
    onInput: (event: Event) => onValue((event.currentTarget as HTMLInputElement).value),
  };
  const verbatim = { ...shared, ...rest, autocomplete: "off", autocapitalize: "off", spellcheck: false } as const;
  const input = (): VNode => {
    if (kind === "lines") return <textarea {...verbatim} rows={2} />;
    if (kind === "time") return <input {...shared} type="datetime-local" max="9999-12-30T00:00" />;
    if (kind === "search") return <input {...verbatim} type="search" />;
    if (kind === "zone") return <input {...verbatim} list={`${id}-zones`} />;
    return <input {...verbatim} inputMode={kind && "decimal"} />;
  };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {options ? <select {...shared}>{choices(options)}</select> : input()}
      {kind === "zone" && <datalist id={`${id}-zones`}>{choices(ZONES)}</datalist>}
      <p id={`${id}-fault`} class="fault">
        {faults.map(({ message }) => message).join(" ") || null}
      </p>
      <p id={`${id}-hint`} class="hint">
        {hint}
      </p>
    </div>
  );
}

const ZONES = Object.fromEntries(Intl.supportedValuesOf("timeZone").map((name) => [name, name]));

/** The empty choice comes first, though JavaScript puts names that are numbers before all others. */
function choices(options: Record<string, string>): VNode[] {
  const all = Object.entries(options).sort(([one], [other]) => Number(other === "") - Number(one === ""));
  return all.map(([value, text]) => (
    <option key={value} value={value}>
      {text}
    </option>
  ));
}

/** A field of a search form. It starts again from `value` whenever that changes. */
export function Filter(props: Omit<FieldProps, "onValue"> & { name: string }): VNode {
  const [typed, setTyped] = useState(props.value);
  useLayoutEffect(() => setTyped(props.value), [props.value]);
  const options = props.options && { [props.value]: props.value, ...props.options };
  return <Field {...props} options={options} value={typed} onValue={setTyped} />;
}

export function EndField(props: Pick<FieldProps, "value" | "onValue">): VNode {
  const hint = `In your time zone, ${localZone()}. Leave it empty for no end.`;
  return <Field label="Until" path="/until" kind="time" hint={hint} {...props} />;
}

export function FieldGroup({ legend, children }: { legend: string; children: ComponentChildren }): VNode {
  return (
    <fieldset>
      <legend>{legend}</legend>
      <div class="fields">{children}</div>
    </fieldset>
  );
}
