// The controls for window, currency and key.
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { duration } from "../format";
import { currencyName, MAX_CURRENCIES } from "./currencies";
import { linkTo, select, selected } from "./selection";
import { choices } from "./state";
import { codeOf } from "./traffic";

const WINDOW_SECONDS = [10, 30, 60, 300, 900, 3_600, 21_600, 86_400, 604_800];

type Options = [value: string, label: string][];

export function Pickers(): VNode {
  const selection = selected();
  const [key, setKey] = useState(selection.key);
  useLayoutEffect(() => setKey(selection.key), [linkTo({})]);
  // Leaving the field does not search, as the page would change under the click that left it.
  const find = (event: Event): void => {
    event.preventDefault();
    select({ key });
  };
  const type = (text: string): void => {
    setKey(text);
    if (!text) select({ key: "" });
  };
  const picker = (name: "window" | "currency", options: Options): VNode => {
    const value = selection[name];
    const all = options.some(([own]) => own === value) ? options : [...options, [value, value || "Default"]];
    return (
      <select id={name} value={value} onChange={(event) => select({ [name]: event.currentTarget.value, key })}>
        {all.map(([own, label]) => (
          <option key={own} value={own}>
            {label}
          </option>
        ))}
      </select>
    );
  };
  const codes = (choices.value?.currencies ?? []).slice(0, MAX_CURRENCIES).map(codeOf).sort();
  return (
    <form id="pickers" onSubmit={find}>
      <label for="window">Window {picker("window", windows())}</label>
      <label for="currency">
        Currency {picker("currency", [["", "Busiest"], ...codes.map((code): Options[0] => [code, currencyName(code)])])}
      </label>
      <div>
        <label>
          Key
          <input
            id="key"
            type="search"
            placeholder="All keys"
            autocomplete="off"
            autocapitalize="off"
            spellcheck={false}
            value={key}
            onInput={(event) => type(event.currentTarget.value)}
          />
        </label>
        <button type="submit">Find</button>
      </div>
    </form>
  );
}

function windows(): Options {
  if (!choices.value) return [];
  const { window, windowMillis, retentionMillis } = choices.value;
  const [current, retention] = [Number(windowMillis), Number(retentionMillis)];
  const lengths = new Set([...WINDOW_SECONDS.map((seconds) => seconds * 1_000), current, retention]);
  return [...lengths]
    .filter((length) => length <= retention)
    .sort((one, other) => one - other)
    .map((length) => [length === current ? window : duration(length).spelled, duration(length).words]);
}
