// Generated from ../src by `cargo xtask generate`. Do not edit.

// src/api.ts
var TOKEN = "token";
var STRING_OR_NUMBER = /"(?:[^"\\]|\\.)*"|(-?\d[\d.eE+-]*)/g;
var Refusal = class extends Error {
  code;
  constructor({ error }) {
    super(error.message);
    this.code = error.code;
  }
};
function setToken(token) {
  sessionStorage.setItem(
    TOKEN,
    token.trim().replace(/^Bearer\s+/i, "").replace(/[^ -~]/g, "?")
  );
}
function hasToken() {
  return Boolean(sessionStorage.getItem(TOKEN));
}
async function read(route, parameters, signal) {
  return parse(await (await request(route, parameters, signal)).text());
}
async function* follow(parameters, signal) {
  const reader = (await request("stream", parameters, signal)).body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let piece = await reader?.read(); piece?.value !== void 0; piece = await reader?.read()) {
    const lines = (unfinished + piece.value).split("\n");
    unfinished = lines.pop() ?? "";
    yield* lines.filter((line) => line.startsWith("data:")).map((line) => parse(line.slice(5)));
  }
}
async function request(route, parameters, signal) {
  const headers = hasToken() ? { Authorization: `Bearer ${sessionStorage.getItem(TOKEN)}` } : {};
  const response = await fetch(`statistics/${route}?${query(parameters)}`, { headers, signal, cache: "no-store" });
  if (!response.ok) throw new Refusal(await response.json());
  return response;
}
function query(parameters) {
  return new URLSearchParams(Object.entries(parameters).filter(([, value]) => value !== ""));
}
function parse(json) {
  return JSON.parse(json.replace(STRING_OR_NUMBER, (text, digits) => digits ? `"${digits}"` : text));
}

// src/dom.ts
function byId(id) {
  const found = document.querySelector(`#${id}`);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}
function element(tag, ...children) {
  const created = document.createElement(tag);
  created.append(...children);
  return created;
}
function onPlainClick(link, act) {
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    act();
  });
}
function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

// src/format.ts
var UNITS = [
  ["d", "day", 864e5],
  ["h", "hour", 36e5],
  ["m", "minute", 6e4],
  ["s", "second", 1e3],
  ["ms", "millisecond", 1]
];
function grouped(digits) {
  const [whole = "", fraction] = digits.split(".");
  return whole.replace(/\B(?=(\d{3})+$)/g, "\u202F").replace("-", "\u2212") + (fraction ? `.${fraction.padEnd(2, "0")}` : "");
}
function showFigure(target, digits) {
  const [, large = "\u2013", small = ""] = /^([^.]+(?:\...)?)(.*)$/.exec(grouped(digits ?? "")) ?? [];
  target.replaceChildren(large, element("small", small));
  target.style.setProperty("--length", String(large.length + small.length * 0.6));
}
function duration(millis) {
  const fits = ([, , length2]) => millis % length2 === 0 && (millis > length2 || length2 <= 1e3);
  const [unit, name, length] = UNITS.find(fits) ?? ["ms", "millisecond", 1];
  const count = millis / length;
  return { spelled: `${count}${unit}`, words: `${count} ${name}${count === 1 ? "" : "s"}` };
}
function clockTime(millis) {
  return new Date(millis).toLocaleTimeString(void 0, { hourCycle: "h23" });
}

// src/chart.ts
var TICK_SECONDS = [
  1,
  2,
  5,
  10,
  15,
  30,
  60,
  120,
  300,
  600,
  900,
  1800,
  3600,
  7200,
  21600,
  43200,
  86400,
  604800,
  2592e3,
  7776e3
];
var axisNumber = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
var points = [];
var picked;
function showHistory(latest) {
  points = latest;
  draw();
}
function listenToChart() {
  const plot = byId("plot");
  const pick = (time) => {
    picked = time;
    draw();
  };
  new ResizeObserver(draw).observe(plot);
  plot.addEventListener(
    "pointermove",
    (event) => pick(frame().time(event.clientX - plot.getBoundingClientRect().left))
  );
  for (const name of ["pointerleave", "blur"]) plot.addEventListener(name, () => pick(void 0));
  plot.addEventListener("keydown", (event) => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const next = move && points[(pickedIndex() < 0 ? points.length : pickedIndex()) + move];
    if (next) pick(Number(next.start));
  });
}
function pickedIndex() {
  return points.findIndex(
    (point) => picked !== void 0 && Number(point.start) <= picked && picked < Number(point.end)
  );
}
function frame() {
  const { width, height } = byId("plot").getBoundingClientRect();
  const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  const [left, start, end] = [2.9 * rem, Number(points[0]?.start), Number(points.at(-1)?.end)];
  const step = Math.max(...points.map((point) => Number(point.end) - Number(point.start)));
  const scale = (width - left) / (end - start);
  return {
    rem,
    left,
    width,
    height,
    start,
    end,
    step,
    x: (time) => left + (time - start) * scale,
    time: (x) => start + (x - left) / scale
  };
}
function draw() {
  const [box, point] = [frame(), points[pickedIndex()]];
  const [bottom, divide] = [box.height - 1.4 * box.rem, 0.6 * (box.height - 1.4 * box.rem)];
  const shapes = point ? [shape("rect", { class: "picked", ...span(box, point), y: 0, height: bottom })] : [];
  if (points.length > 0) {
    shapes.push(
      ...panel(box, "sum", 0, divide),
      ...panel(box, "count", divide + 0.7 * box.rem, bottom),
      ...timeAxis(box)
    );
  }
  byId("chart").replaceChildren(...shapes);
  const readout = point ? `${clockTime(Number(point.start))} \xB7 sum ${grouped(point.sum)} \xB7 count ${grouped(point.count)}` : points.length > 0 ? `each bar is ${duration(box.step).words}` : "";
  setText(byId("readout"), readout);
  Object.assign(byId("plot"), { ariaValueMax: points.length, ariaValueNow: pickedIndex() + 1, ariaValueText: readout });
}
function panel(box, figure, top, bottom) {
  const values = points.map((point) => Number(point[figure]));
  const low = -roundUp(-Math.min(0, ...values));
  const high = roundUp(Math.max(0, ...values)) || (low < 0 ? 0 : 1);
  const y = (value) => bottom - (value - low) / (high - low) * (bottom - top - 1.3 * box.rem);
  const kind = figure === "sum" ? "volume" : "count";
  const levels = [
    0,
    ...[low, high, ...figure === "sum" && low === 0 ? [high / 2] : []].filter(
      (level) => Math.abs(y(level) - y(0)) > box.rem
    )
  ];
  const grid = levels.flatMap((level) => [
    shape("line", { x1: box.left, x2: box.width, y1: y(level), y2: y(level) }),
    shape(
      "text",
      { x: box.left - 0.5 * box.rem, y: y(level), "text-anchor": "end", "dominant-baseline": "middle" },
      axisNumber.format(level)
    )
  ]);
  const bars = points.map((point, index) => {
    const value = values[index] ?? 0;
    const isPartial = Number(point.end) - Number(point.start) < box.step;
    const style = `${value < 0 ? "negative" : kind}${isPartial ? " partial" : ""}`;
    const height = Math.max(Math.abs(y(value) - y(0)), value === 0 ? 0 : 1);
    return shape("rect", { class: style, ...span(box, point), y: value < 0 ? y(0) : y(0) - height, height, rx: 1.5 });
  });
  return [
    shape("text", { class: kind, x: box.left, y: top + 0.8 * box.rem }, figure === "sum" ? "Volume" : "Count"),
    ...grid,
    ...bars
  ];
}
function timeAxis(box) {
  const apart = TICK_SECONDS.map((seconds) => seconds * 1e3).find(
    (millis) => box.x(box.start + millis) - box.left > 5.5 * box.rem
  ) ?? box.end - box.start;
  const labels = [];
  for (let time = Math.ceil(box.start / apart) * apart; box.x(time) < box.width - 1.5 * box.rem; time += apart) {
    const label = apart < 864e5 ? clockTime(time) : new Date(time).toLocaleDateString();
    labels.push(shape("text", { x: box.x(time), y: box.height - 0.2 * box.rem, "text-anchor": "middle" }, label));
  }
  return labels;
}
function span(box, point) {
  const x = box.x(Number(point.start));
  return { x, width: 0.8 * (box.x(Number(point.end)) - x) };
}
function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return value === 0 ? 0 : unit * ([1, 1.5, 2, 3, 4, 5, 6, 8].find((factor) => factor * unit >= value) ?? 10);
}
function shape(tag, attributes, text = "") {
  const created = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) created.setAttribute(name, String(value));
  created.textContent = text;
  return created;
}

// src/selection.ts
var NO_CURRENCY = "none";
function selected() {
  const get = (name) => new URLSearchParams(location.search).get(name) ?? "";
  const currency2 = get("currency");
  return {
    window: get("window"),
    currency: currency2 === NO_CURRENCY ? currency2 : currency2.toUpperCase(),
    key: get("key"),
    by: get("by") === "count" ? "count" : ""
  };
}
function linkTo(changes) {
  return `?${query({ ...selected(), ...changes })}`;
}
function select(changes) {
  if (linkTo(changes) === linkTo({})) return;
  history.pushState(null, "", linkTo(changes));
  dispatchEvent(new PopStateEvent("popstate"));
}

// src/notice.ts
var LABELS = {
  connecting: "Connecting",
  live: "Live",
  disconnected: "Disconnected",
  locked: "Needs a token",
  refused: "Refused"
};
function announce(state, text = "", action) {
  document.body.dataset.state = state;
  setText(byId("status"), LABELS[state]);
  byId("notice").hidden = text === "";
  setText(byId("notice-text"), text);
  byId("sign-in").hidden = state !== "locked";
  const button = byId("notice-action");
  button.hidden = !action;
  setText(button, action?.label ?? "");
  button.onclick = () => select(action?.changes ?? {});
}

// src/pickers.ts
var WINDOW_SECONDS = [10, 30, 60, 300, 900, 3600, 21600, 86400, 604800];
var MAX_CURRENCIES = 200;
function listenToPickers() {
  for (const name of ["window", "currency", "key", "by"]) {
    const picker = byId(name);
    picker.addEventListener("change", () => select({ [name]: picker.value }));
  }
  const key = byId("key");
  key.addEventListener("input", () => key.value === "" && select({ key: "" }));
  byId("pickers").addEventListener("submit", (event) => event.preventDefault());
}
function showSelection(selection) {
  byId("key").value = selection.key;
  byId("by").value = selection.by;
  offer("window", [["", "Default"]], selection.window);
  offer("currency", [["", "Busiest"]], selection.currency);
}
function showChoices({ currencies, windowMillis, retentionMillis }) {
  const { window, currency: currency2 } = selected();
  const [current, retention] = [Number(windowMillis), Number(retentionMillis)];
  const lengths = /* @__PURE__ */ new Set([...WINDOW_SECONDS.map((seconds) => seconds * 1e3), current, retention]);
  const windows = [...lengths].filter((length) => length <= retention).sort((a, b) => a - b);
  offer(
    "window",
    windows.map((length) => [length === current ? window : duration(length).spelled, duration(length).words]),
    window
  );
  const codes = currencies.slice(0, MAX_CURRENCIES).map((each) => each.currency ?? NO_CURRENCY).sort();
  offer(
    "currency",
    [["", "Busiest"], ...codes.map((code) => [code, code === NO_CURRENCY ? "No currency" : code])],
    currency2
  );
}
function offer(id, choices, value) {
  const picker = byId(id);
  const all = choices.some(([each]) => each === value) ? choices : [...choices, [value, value]];
  if (JSON.stringify(all) !== JSON.stringify([...picker.options].map((option) => [option.value, option.text]))) {
    picker.replaceChildren(...all.map(([each, label]) => new Option(label, each)));
  }
  if (picker.value !== value) picker.value = value;
}

// src/currencies.ts
var MAX_LINKS = 6;
function showCurrencies({ currencies }, shown) {
  const list = byId("currencies");
  const counts = new Map(currencies.slice(0, MAX_LINKS).map((each) => [each.currency ?? NO_CURRENCY, each.count]));
  const codes = counts.size === 1 && counts.has(shown) ? [] : [...counts.keys()].sort();
  if (list.dataset.codes !== codes.join()) list.replaceChildren(...codes.map(newLink));
  list.dataset.codes = codes.join();
  for (const [position, currency2] of codes.entries()) {
    const link = list.children[position];
    link.href = linkTo({ currency: currency2 });
    link.ariaCurrent = String(currency2 === shown);
    setText(link.children[1], `${grouped(counts.get(currency2) ?? "")}\u202F\xD7`);
  }
}
function newLink(currency2) {
  const link = element("a", element("b", currency2 === NO_CURRENCY ? "No currency" : currency2), element("span"));
  onPlainClick(link, () => select({ currency: currency2 }));
  return link;
}

// src/top.ts
var rows = /* @__PURE__ */ new Map();
var currency = "";
var picked2;
function showTopKeys(keys, shown = "") {
  currency = shown;
  const [list, focused, selection] = [byId("keys"), document.activeElement, selected()];
  const size = (each) => Math.abs(Number(selection.by === "count" ? each.count : each.sum));
  const largest = Math.max(...(keys ?? []).map(size));
  const kept = /* @__PURE__ */ new Map();
  for (const [position, each] of (keys ?? []).entries()) {
    const row = rows.get(each.key) ?? newRow(each.key);
    const link = row.firstElementChild;
    link.href = linkTo({ key: each.key, currency });
    link.ariaCurrent = String(each.key === selection.key);
    link.style.setProperty("--share", `${100 * size(each) / largest || 0}%`);
    showFigure(link.children[1], each.sum);
    setText(link.children[2], `${grouped(each.count)}\u202F\xD7`);
    if (list.children[position] !== row) list.insertBefore(row, list.children[position] ?? null);
    kept.set(each.key, row);
  }
  for (const [key, row] of rows) if (!kept.has(key)) row.remove();
  rows = kept;
  if (focused instanceof HTMLElement && list.contains(focused)) focused.focus({ preventScroll: true });
  if (keys && picked2 !== void 0) {
    if (focused === document.body) rows.get(picked2)?.querySelector("a")?.focus({ preventScroll: true });
    picked2 = void 0;
  }
  setText(byId("no-keys"), keys?.length === 0 ? "No transaction in this window has a key." : "");
}
function newRow(key) {
  const link = element("a", element("bdi", key), element("b"), element("span"));
  link.title = key;
  onPlainClick(link, () => {
    picked2 = key;
    select({ key: key === selected().key ? "" : key, currency });
  });
  return element("li", link);
}

// src/view.ts
var REST_PER_WAIT = 20;
var PATIENCE_MILLIS = 5e3;
function clear() {
  showFigures(void 0);
  showPercentiles(void 0);
  showHistory([]);
  showTopKeys(void 0);
  setText(byId("scope"), "");
}
async function show(selection, signal, onEvent) {
  const { window, key, by } = selection;
  let traffic = await read("currencies", { window }, signal);
  const shown = selection.currency || busiest(traffic) || NO_CURRENCY;
  const currency2 = shown === NO_CURRENCY ? "" : shown;
  const period = `the last ${duration(Number(traffic.windowMillis)).words}`;
  const refreshers = [
    refresher("pickers", 0, signal, async (signal2) => {
      traffic = await read("currencies", { window }, signal2);
      showChoices(traffic);
    }),
    refresher(
      "history",
      0,
      signal,
      async (signal2) => showHistory((await read("history", { window, currency: currency2, key }, signal2)).points)
    ),
    refresher(
      "spread",
      0,
      signal,
      async (signal2) => showPercentiles(await read("percentiles", { window, currency: currency2 }, signal2))
    ),
    refresher(
      "top",
      REST_PER_WAIT,
      signal,
      async (signal2) => showTopKeys((await read("top", { window, currency: currency2, by }, signal2)).keys, shown)
    )
  ];
  for await (const figures of follow({ window, currency: currency2, key }, signal)) {
    onEvent();
    if (!selection.currency && isOutgrown(shown, traffic)) return true;
    showFigures(figures);
    showCurrencies(traffic, shown);
    const isNamed = currency2 || traffic.currencies.some((each) => each.currency);
    setText(byId("scope"), `${isNamed ? `${named(shown)} ` : ""}over ${period}${key && `, for ${key}`}`);
    if (figures.count === "0") explainEmptiness(key, shown, period, traffic);
    else announce("live");
    for (const refresh of refreshers) refresh();
  }
  return false;
}
function busiest({ currencies: [first] }) {
  return first && (first.currency ?? NO_CURRENCY);
}
function isOutgrown(shown, { currencies }) {
  const own = currencies.find((each) => (each.currency ?? NO_CURRENCY) === shown);
  return Number(currencies[0]?.count ?? 0) > 2 * Number(own?.count ?? 0);
}
function named(code) {
  return code === NO_CURRENCY ? "without a currency" : `in ${code}`;
}
function explainEmptiness(key, shown, period, traffic) {
  const other = busiest(traffic);
  if (other === void 0) {
    announce("live", `No transactions in ${period}. They show here as they are posted to /transactions.`);
  } else if (key) {
    announce("live", `No transactions for this key ${named(shown)} in ${period}.`, {
      label: "Show all keys",
      changes: { key: "" }
    });
  } else {
    const action = other === shown ? void 0 : { label: `Show those ${named(other)}`, changes: { currency: other } };
    announce("live", `No transactions ${named(shown)} in ${period}.`, action);
  }
}
function refresher(panel2, restPerWait, signal, load) {
  let notBefore = 0;
  return async () => {
    const start = performance.now();
    if (start < notBefore) return;
    notBefore = Number.POSITIVE_INFINITY;
    const hasFailed = await load(AbortSignal.any([signal, AbortSignal.timeout(PATIENCE_MILLIS)])).then(
      () => false,
      () => !signal.aborted
    );
    byId(panel2).classList.toggle("stale", hasFailed);
    notBefore = start + Math.min(1e4, restPerWait * (performance.now() - start));
  };
}
function showFigures(figures) {
  for (const name of ["sum", "count"]) showFigure(byId(name), figures?.[name]);
  for (const name of ["avg", "max", "min"])
    showFigure(byId(name), figures?.count === "0" ? void 0 : figures?.[name]);
}
function showPercentiles(percentiles) {
  for (const name of ["p50", "p90", "p95", "p99"])
    showFigure(byId(name), percentiles?.count === "0" ? void 0 : percentiles?.[name]);
}

// src/main.ts
var SILENCE_MILLIS = 5e3;
var RETRY_MILLIS = 1e3;
var hangUp = () => {
};
var lastEvent;
function restart() {
  showSelection(selected());
  startOver();
}
function startOver() {
  lastEvent = void 0;
  clear();
  announce("connecting");
  connect();
}
async function connect() {
  hangUp();
  if (document.hidden) return;
  const connection = new AbortController();
  let isCurrent = true;
  let timer = 0;
  const after = (millis, act) => {
    clearTimeout(timer);
    timer = setTimeout(act, millis);
  };
  hangUp = () => {
    isCurrent = false;
    clearTimeout(timer);
    connection.abort();
  };
  after(SILENCE_MILLIS, () => connection.abort());
  const outcome = await show(selected(), connection.signal, () => {
    lastEvent = Date.now();
    after(SILENCE_MILLIS, () => connection.abort());
  }).catch((error) => error);
  if (!isCurrent) return;
  connection.abort();
  if (outcome === true) startOver();
  else if (report(outcome)) after(RETRY_MILLIS * (1 + Math.random()), connect);
}
function report(failure) {
  const refusal = failure instanceof Refusal ? failure : void 0;
  switch (refusal?.code) {
    case "UNAUTHORIZED":
    case "FORBIDDEN":
      announce(
        "locked",
        hasToken() ? `That token was refused: ${refusal.message}.` : "This server needs a token that may read."
      );
      byId("token").focus();
      return false;
    case "VALIDATION_ERROR":
    case "WINDOW_TOO_LONG":
      announce("refused", `The server refuses this view. ${refusal.message.replace("/", "")}.`, {
        label: "Start over",
        changes: { window: "", currency: "", key: "", by: "" }
      });
      return false;
    default: {
      const cause = refusal ? `The server says: ${refusal.message}.` : "The server cannot be reached.";
      announce(
        "disconnected",
        `${cause} Trying again.${lastEvent ? ` These figures are from ${clockTime(lastEvent)}.` : ""}`
      );
      return true;
    }
  }
}
listenToPickers();
listenToChart();
addEventListener("popstate", restart);
document.addEventListener("visibilitychange", restart);
byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  const field = byId("token");
  setToken(field.value);
  field.value = "";
  restart();
});
restart();
