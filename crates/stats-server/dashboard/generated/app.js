// Generated from ../src by `cargo xtask generate`. Do not edit.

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
function onPlainClick(link2, act) {
  link2.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    act();
  });
}
function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}
function keyText(key) {
  return element("bdi", key);
}
function showIf(target, isShown) {
  if (!isShown) handOverFocus(target);
  target.hidden = !isShown;
}
function showAction(button2, action) {
  showIf(button2, action !== void 0);
  setText(button2, action?.label ?? "");
  button2.onclick = action?.act ?? null;
}
function arrange(list, names, create2) {
  const known = new Map([...list.children].map((child) => [child.dataset.name, child]));
  const children = names.map((name) => known.get(name) ?? create2(name));
  for (const child of known.values()) {
    if (children.includes(child)) continue;
    handOverFocus(child);
    child.remove();
  }
  const focused = document.activeElement;
  for (const [position, child] of children.entries()) {
    child.dataset.name = names[position];
    if (list.children[position] !== child) list.insertBefore(child, list.children[position] ?? null);
  }
  if (focused instanceof HTMLElement && list.contains(focused)) focused.focus({ preventScroll: true });
  return children;
}
function handOverFocus(leaving) {
  if (!leaving.contains(document.activeElement)) return;
  leaving.parentElement?.closest("[tabindex]")?.focus({ preventScroll: true });
}

// src/format.ts
var UNITS = [
  ["d", "day", 864e5],
  ["h", "hour", 36e5],
  ["m", "minute", 6e4],
  ["s", "second", 1e3],
  ["ms", "millisecond", 1]
];
function grouped(digits2) {
  const [whole = "", fraction] = digits2.split(".");
  return whole.replace(/\B(?=(\d{3})+$)/g, "\u202F").replace("-", "\u2212") + (fraction ? `.${fraction.padEnd(2, "0")}` : "");
}
function showFigure(target, digits2) {
  const [, large = "\u2013", small = ""] = /^([^.]+(?:\...)?)(.*)$/.exec(grouped(digits2 ?? "")) ?? [];
  target.replaceChildren(large, element("small", small));
  target.parentElement?.style.setProperty("--length", String(large.length + small.length * 0.6));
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

// src/notice.ts
var LABELS = {
  idle: "",
  connecting: "Connecting",
  live: "Live",
  disconnected: "Disconnected",
  locked: "Needs a token",
  protected: "Locked",
  refused: "Refused"
};
var HOW_TO_UNLOCK = "This server has no tokens, so outside its own machine or container it shows only totals. To unlock keys, controls and denials, restart it with a token in RTS_ADMIN_TOKEN, and enter that here. If you trust everyone who can reach it, restart it with --no-auth instead.";
function announce(state, text = "", action) {
  document.body.dataset.state = state;
  setText(byId("status"), LABELS[state]);
  showIf(byId("notice"), text !== "");
  setText(byId("notice-text"), text);
  showAction(byId("notice-action"), action);
}

// src/token.ts
var STORED_AS = "token";
var waiting = /* @__PURE__ */ new Map();
function token() {
  return sessionStorage.getItem(STORED_AS) ?? "";
}
function askForToken(refusal, signal, isModal) {
  return new Promise((resolve) => {
    const onAbort = () => {
      answer(false);
      present();
    };
    const answer = (isEntered) => {
      waiting.delete(answer);
      signal.removeEventListener("abort", onAbort);
      resolve(isEntered);
    };
    signal.addEventListener("abort", onAbort);
    if (isModal || !hasModalWaiter()) setText(byId("sign-in-text"), reason(refusal));
    waiting.set(answer, isModal);
    present();
  });
}
function listenToPrompt() {
  const [dialog, field2] = [byId("sign-in"), byId("token")];
  const finish = (isEntered) => {
    field2.value = "";
    for (const [answer, isModal] of waiting) if (isEntered || isModal) answer(isEntered);
    present();
  };
  dialog.addEventListener("submit", (event) => {
    event.preventDefault();
    const pasted = field2.value.trim().replace(/\s+/g, " ");
    sessionStorage.setItem(STORED_AS, pasted.replace(/[^ -~]/g, "?"));
    byId("change-token").hidden = false;
    finish(true);
  });
  dialog.addEventListener("cancel", () => finish(false));
  byId("sign-in-cancel").addEventListener("click", () => finish(false));
  byId("change-token").hidden = !token();
}
function hasModalWaiter() {
  return [...waiting.values()].includes(true);
}
function present() {
  const [dialog, isModal] = [byId("sign-in"), hasModalWaiter()];
  if (dialog.open && (waiting.size === 0 || dialog.matches(":modal") !== isModal)) {
    const hadFocus = dialog.contains(document.activeElement);
    dialog.close();
    const focused = document.activeElement;
    if (hadFocus && (focused === document.body || dialog.contains(focused))) byId("title").focus();
  }
  if (dialog.open || waiting.size === 0) return;
  byId("sign-in-cancel").hidden = !isModal;
  if (isModal) dialog.showModal();
  else dialog.show();
}
function reason(refusal) {
  if (!refusal) return "Enter the token to use from now on.";
  if (!token()) return "This server needs a token.";
  return `That token was refused: ${refusal.message}. Enter another.`;
}

// src/api.ts
var STRING_OR_NUMBER = /"(?:[^"\\]|\\.)*"|(-?\d[\d.eE+-]*)/g;
var RETRY_MILLIS = 1e3;
var READ_MILLIS = 1e4;
var WRITE_TRIES = 3;
var stuck = /* @__PURE__ */ new Set();
var Refusal = class extends Error {
  status;
  /** A proxy's answer has none. */
  code;
  details;
  constructor(status, { code, message, details = [] }) {
    super(message);
    this.status = status;
    this.code = code;
    this.details = details;
  }
};
function isProtected(failure) {
  return failure instanceof Refusal && failure.status === 401 && failure.message.startsWith("protected mode");
}
function needsToken(failure) {
  return !isProtected(failure) && failure instanceof Refusal && (failure.status === 401 || failure.status === 403);
}
function explain(failure) {
  if (failure instanceof Refusal) return `The server says: ${failure.message}.`;
  const isLate = failure instanceof DOMException && failure.name === "TimeoutError";
  return isLate ? "The server does not answer in time." : "The server cannot be reached.";
}
async function request(method, path, options) {
  const { signal } = options;
  const isWrite = method !== "GET";
  try {
    for (let tries = 1; ; ) {
      const sentToken = token();
      try {
        const limited = isWrite ? signal : AbortSignal.any([signal, AbortSignal.timeout(READ_MILLIS)]);
        return await requestOnce(method, path, { ...options, signal: limited });
      } catch (failure) {
        signal.throwIfAborted();
        if (needsToken(failure)) {
          if (token() !== sentToken) continue;
          if (!isWrite) {
            stuck.add(options);
            announce("locked");
          }
          if (!await askForToken(failure, signal, isWrite)) throw failure;
          continue;
        }
        const isAnswered = failure instanceof Refusal;
        if (isWrite && !isAnswered) throw new Error(`${explain(failure)} Check whether the change was made.`);
        const mayPass = (status) => isWrite ? status === 503 && tries++ < WRITE_TRIES : status >= 502 || isProtected(failure);
        if (isAnswered && !mayPass(failure.status)) throw failure;
        stuck.add(options);
        if (isProtected(failure)) announce("protected", HOW_TO_UNLOCK);
        else announce("disconnected", `${explain(failure)} Trying again.`);
        await pause(RETRY_MILLIS * (1 + Math.random()), signal);
      }
    }
  } finally {
    stuck.delete(options);
    if (stuck.size === 0 && !signal.aborted) announce("live");
  }
}
async function requestOnce(method, path, options) {
  const response = await send(method, path, options);
  const text = await response.text();
  return {
    status: response.status,
    etag: response.headers.get("ETag") ?? void 0,
    body: text ? parse(text) : void 0
  };
}
async function* follow(path, options) {
  const reader = (await send("GET", path, options)).body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let piece = await reader?.read(); piece?.value !== void 0; piece = await reader?.read()) {
    const lines = (unfinished + piece.value).split("\n");
    unfinished = lines.pop() ?? "";
    yield* lines.filter((line) => line.startsWith("data:")).map((line) => parse(line.slice(5)));
  }
}
async function poll(signal, millis, load) {
  try {
    for (await load(); ; ) {
      await pause(millis, signal);
      if (!document.hidden) await load();
    }
  } catch (failure) {
    if (!signal.aborted) throw failure;
  }
}
function query(parameters) {
  return new URLSearchParams(Object.entries(parameters).flatMap(([name, value]) => value ? [[name, value]] : []));
}
async function send(method, path, options) {
  const headers = new Headers(options.headers);
  if (token()) headers.set("Authorization", `Bearer ${token()}`);
  if (options.ifMatch) headers.set("If-Match", options.ifMatch);
  if (options.body !== void 0) headers.set("Content-Type", "application/json");
  const search = String(query(options.query ?? {}));
  const init = { method, headers, body: JSON.stringify(options.body), signal: options.signal };
  const response = await fetch(search ? `${path}?${search}` : path, { ...init, cache: "no-store" });
  if (response.ok) return response;
  const envelope = await response.json().catch(() => void 0);
  throw new Refusal(
    response.status,
    envelope?.error?.message ? envelope.error : { message: `HTTP ${response.status}` }
  );
}
async function pause(millis, signal) {
  await new Promise((resolve) => setTimeout(resolve, millis));
  signal.throwIfAborted();
}
function parse(json) {
  return JSON.parse(json.replace(STRING_OR_NUMBER, (text, digits2) => digits2 ? `"${digits2}"` : text));
}

// src/routes.ts
function pageLink(page, parameters = {}) {
  const search = String(query(parameters));
  return search ? `#/${page}?${search}` : `#/${page}`;
}
function liveLink(selection) {
  return `?${query(selection)}`;
}
function currentRoute() {
  const [, name = "", search] = /^#\/([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { name, parameters: new URLSearchParams(search) };
}

// src/console/parts.ts
function present2(children) {
  return children.filter((child) => Boolean(child));
}
function part(tag, className, ...children) {
  const created = element(tag, ...present2(children));
  if (className) created.className = className;
  return created;
}
function named(name, target) {
  target.dataset.name = name;
  return target;
}
function button(label, act, style = "", subject = "") {
  const created = part("button", style, label);
  created.type = "button";
  created.onclick = act;
  if (subject) created.ariaLabel = `${label}: ${subject}`;
  return created;
}
function link(href, ...children) {
  return Object.assign(part("a", "", ...children), { href });
}
function keyLink(key) {
  return link(pageLink("key", { key }), keyText(key));
}
function controlLink(control) {
  return link(pageLink("controls", { control }), control);
}
function badge(text, tone) {
  return part("span", `badge ${tone}`, text);
}
function meter(used, whole, tone = "") {
  const bar = part("div", `meter ${tone}`);
  const share = Number(whole) > 0 ? Math.min(1, Number(used) / Number(whole)) : Math.sign(Number(used));
  bar.style.setProperty("--share", share > 0 ? `max(3px, ${(share * 100).toFixed(1)}%)` : "0%");
  return bar;
}
function emptyState(title, ...advice) {
  return part("div", "card empty", element("h2", title), part("p", "muted", ...advice));
}
function searchForm(submit, ...children) {
  const form = part("form", "toolbar", ...children);
  form.role = "search";
  form.onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return form;
}
function outcomeLine() {
  return Object.assign(part("p", "outcome"), { role: "status" });
}

// src/console/words.ts
var UNITS2 = { ms: "millisecond", s: "second", m: "minute", h: "hour", d: "day" };
var FIELDS = {
  maxSum: "a total",
  maxCount: "a number of payments",
  maxDistinct: "a number of different keys",
  maxAmount: "a largest payment",
  "as per": "as the control's own",
  "in when": "in the other list"
};
function money(amount, currency) {
  return currency ? `${grouped(amount)}\xA0${currency}` : grouped(amount);
}
function counted(count, noun, plural = `${noun}s`) {
  return `${grouped(String(count))} ${String(count) === "1" ? noun : plural}`;
}
function different(count, kind) {
  if (kind && /^[a-z]+[^hsxyz\W\d_]$/.test(kind)) return counted(count, kind, `different ${kind}s`);
  const noun = kind ? `\u201C${kind}\u201D key` : "key";
  return counted(count, noun, `different ${noun}s`);
}
function listed(items2, type = "conjunction") {
  return new Intl.ListFormat("en-GB", { type }).format(items2);
}
function splitDuration(spelled) {
  const [, length = "", unit] = /^(.*?)(ms|[smhd])?$/.exec(spelled) ?? [];
  return [length, unit ?? "s"];
}
function moment(time) {
  const [date, now] = [new Date(time), /* @__PURE__ */ new Date()];
  const clock = date.toLocaleTimeString("en-GB");
  if (date.toDateString() === now.toDateString()) return clock;
  const year = date.getFullYear() === now.getFullYear() ? void 0 : "numeric";
  return `${date.toLocaleDateString("en-GB", { day: "numeric", month: "short", year })}, ${clock}`;
}
function localZone() {
  return Intl.DateTimeFormat().resolvedOptions().timeZone;
}
function plain(message) {
  const text = message.replace(/^(\/[\w/-]*)?: /, "").replace(/(^|is not accepted: )send (a string of )?/, "$1enter ").replace(/^(is|has|would|cannot) /, "this $1 ").replace(/"[^"]*"|\b(max[A-Z]\w+|as per|in when)\b/g, (word) => FIELDS[word] ?? word);
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}${/[.?]$/.test(text) ? "" : "."}`;
}

// src/console/fields.ts
var lastId = 0;
function textInput(name, value, placeholder = "") {
  const settings = { name, placeholder, autocomplete: "off", autocapitalize: "off", spellcheck: false };
  return Object.assign(element("input"), settings, { defaultValue: value ?? "" });
}
function numberInput(name, value) {
  return Object.assign(textInput(name, value), { inputMode: "decimal" });
}
function textArea(name, value) {
  return Object.assign(element("textarea"), { name, rows: 2, spellcheck: false, defaultValue: value ?? "" });
}
function choice(name, options, value) {
  const all = Object.entries(options).map(([own, text]) => new Option(text, own, false, own === value));
  return Object.assign(element("select", ...all), { name });
}
function field(label, input, hint = "") {
  input.id = `field-${++lastId}`;
  input.setAttribute("aria-describedby", `${input.id}-fault ${input.id}-hint`);
  return part(
    "div",
    "field",
    Object.assign(element("label", label), { htmlFor: input.id }),
    input,
    Object.assign(part("p", "fault"), { id: `${input.id}-fault` }),
    Object.assign(part("p", "hint", hint), { id: `${input.id}-hint` })
  );
}
function fieldGroup(legend, ...fields) {
  return element("fieldset", element("legend", legend), part("div", "fields", ...fields));
}
function endField(until) {
  const local = (time) => new Date(+time - time.getTimezoneOffset() * 6e4).toISOString().slice(0, 16);
  const input = textInput("/until", until && local(new Date(until)));
  Object.assign(input, { type: "datetime-local", max: "9999-12-30T00:00" });
  return {
    field: field("Until", input, `In your time zone, ${localZone()}. Leave it empty for no end.`),
    read: () => {
      if (input.value === input.defaultValue) return until;
      return input.value ? new Date(input.value).toISOString() : void 0;
    }
  };
}
function showFaults(form, faults) {
  const inputs = [...form.querySelectorAll(".field [name]")].filter((input) => !input.closest("[hidden]"));
  const owner = ({ path }) => inputs.find(({ name }) => name === path) ?? inputs.find(({ name }) => path.startsWith(`${name}/`));
  for (const input of inputs) {
    const messages = faults.filter((fault) => owner(fault) === input).map(({ message }) => plain(message));
    input.ariaInvalid = messages.length > 0 ? "true" : null;
    input.nextElementSibling?.replaceChildren(messages.join(" "));
  }
  inputs.find((input) => input.ariaInvalid)?.focus();
  return faults.filter((fault) => !owner(fault));
}

// src/console/typed.ts
var Mistake = class extends Error {
  path;
  constructor(path, message) {
    super(message);
    this.path = path;
  }
};
var GROUPED = /^([1-9]\d{0,2}([\s'’.,])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/;
var UNGROUPED = /^(\d*)[.,](\d+)$/;
var AMBIGUOUS = /^([1-9]\d{0,2}|[1-9]\d*(?=,))[.,](\d{3})$/;
function typedAmount(input) {
  const text = input.value.trim();
  if (text === input.defaultValue) return text || void 0;
  const [, whole, rest] = AMBIGUOUS.exec(text) ?? [];
  if (whole) {
    const advice = `Write ${whole}${rest} if you mean thousands, or ${whole}.${rest}0 if you mean decimals.`;
    throw new Mistake(input.name, `\u201C${text}\u201D can be read in two ways. ${advice}`);
  }
  return digits(text) || void 0;
}
function typedCount(input) {
  return digits(input.value.trim()) || void 0;
}
function asNumber(count) {
  return /^\d{1,16}$/.test(count) ? Number(count) : count;
}
function digits(text) {
  const [, thousands, , decimals] = GROUPED.exec(text) ?? [];
  if (thousands) return thousands.replace(/\D/g, "") + (decimals ? `.${decimals}` : "");
  const [, whole, fraction] = UNGROUPED.exec(text) ?? [];
  return fraction ? `${whole || "0"}.${fraction}` : text;
}

// src/console/dialog.ts
function ask(signal, { title, content, confirm, isDestructive, act }) {
  const alert = Object.assign(part("p", "fault"), { role: "alert" });
  const cancel = button("Cancel", () => isBusy || dialog.close());
  const submit = part("button", isDestructive ? "primary danger" : "primary", confirm);
  const form = element(
    "form",
    element("h2", title),
    part("div", "content", ...content),
    part("div", "ending", alert, part("div", "actions", cancel, submit))
  );
  const dialog = Object.assign(part("dialog", "question", form), { ariaLabel: title });
  let isBusy = false;
  cancel.autofocus = Boolean(isDestructive);
  dialog.oncancel = (event) => isBusy && event.preventDefault();
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    submit.ariaDisabled = "true";
    showFaults(form, []);
    alert.replaceChildren();
    try {
      if (await act?.() !== false) dialog.close("done");
    } catch (failure) {
      const unplaced = showFaults(form, faultsOf(failure));
      alert.replaceChildren(unplaced.map(({ message }) => plain(message)).join(" "));
    }
    isBusy = false;
    submit.ariaDisabled = null;
  };
  if (signal.aborted) return Promise.resolve(false);
  document.body.append(dialog);
  dialog.showModal();
  const leave = () => dialog.close();
  signal.addEventListener("abort", leave);
  return new Promise((resolve) => {
    dialog.onclose = () => {
      signal.removeEventListener("abort", leave);
      dialog.remove();
      resolve(dialog.returnValue === "done");
    };
  });
}
function performer(line, reload) {
  let isBusy = false;
  return async (action) => {
    if (isBusy) return;
    isBusy = true;
    line.replaceChildren();
    const outcome = await action().catch((failure) => plain(failure.message));
    isBusy = false;
    if (!outcome) return;
    await reload();
    line.replaceChildren(outcome);
  };
}
function faultsOf(failure) {
  if (failure instanceof Mistake) return [{ path: failure.path, message: failure.message }];
  if (needsToken(failure)) {
    const role = /needs the role (operator|admin)\b/.exec(failure.message)?.[1];
    const wanted = role ? `an ${role} token` : "a valid token";
    return [{ path: "", message: `Nothing was changed: that needs ${wanted}. Try again to enter one.` }];
  }
  if (failure instanceof Refusal && failure.details.length > 0) return failure.details;
  return [{ path: "", message: failure instanceof Error ? failure.message : String(failure) }];
}

// src/console/sentence.ts
var WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
function sentence(control) {
  const { per, currency, maxSum, maxCount, maxDistinct, maxAmount } = control;
  const inWindow = [
    maxSum && `${money(maxSum, currency)}${currency ? "" : " in total"}`,
    maxCount && counted(maxCount, countedThing(control)),
    maxDistinct && different(maxDistinct.max, maxDistinct.of)
  ].filter((part2) => Boolean(part2));
  const isPerPayment = !per && inWindow.length === 0;
  const limits = [
    inWindow.length > 0 && `at most ${listed(inWindow)} ${period(control)}`.trim(),
    maxAmount && `at most ${money(maxAmount, currency)}${isPerPayment ? "" : " in one payment"}`,
    ...keyLists(control),
    control.required && `a payment must have a \u201C${per}\u201D key`
  ].filter(Boolean);
  const all = isPerPayment && limits.length > 0 ? "Any one payment" : "All payments together";
  return `${per ? `Each ${per}` : all}: ${limits.join("; ") || "no limit yet"}.`;
}
function keyLists({ allowOnly, denyAny }) {
  return [
    allowOnly ? `only with ${oneOfEach(allowOnly)}` : "",
    denyAny ? denyAny.length > 0 ? `never with ${anyOf(denyAny)}` : "no denied keys" : ""
  ].filter(Boolean);
}
function conditions(control) {
  const { when, unless, counts, resetWhen, warnAt, inheritFrom } = control;
  return [
    when?.length ? `Only for payments with ${oneOfEach(when)}.` : "",
    unless?.length ? `Not for payments with ${anyOf(unless)}.` : "",
    counts === "attempts" ? "Denied and voided payments count too." : "",
    resetWhen?.length ? `A payment with ${anyOf(resetWhen)} passes, and starts the count again.` : "",
    warnAt ? `Warns from ${Number((100 * Number(warnAt)).toFixed(7))}% of a limit.` : "",
    inheritFrom?.length ? `Overrides of a payment's ${inheritFrom.join(", then its ")} apply too.` : "",
    control.maxSum || control.maxAmount ? otherCurrencies(control) : ""
  ].filter(Boolean);
}
function countedThing(control) {
  return control?.counts === "attempts" ? "attempt" : "payment";
}
function period({ window }) {
  if (!window) return "";
  if (typeof window !== "string") {
    const { calendar, startDay, timeZone } = window;
    if (calendar === "lifetime") return "ever";
    return `a ${calendar}${startDay ? ` from ${firstDay(startDay, calendar)}` : ""}, ${zone(timeZone ?? "UTC")}`;
  }
  const [length, unit] = splitDuration(window);
  if (length === "1" && unit === "d") return "in any 24 hours";
  return `in any ${length === "1" ? UNITS2[unit] : counted(length, UNITS2[unit] ?? unit)}`;
}
function firstDay(startDay, calendar) {
  return calendar === "week" && WEEKDAYS[Number(startDay) - 1] || `day ${startDay}`;
}
function zone(name) {
  if (!name.includes("/") || name.startsWith("Etc/")) return name;
  return `${name.split("/").at(-1)?.replaceAll("_", " ")} time`;
}
function otherCurrencies({ currency, otherCurrencies: others, mode }) {
  const rest = currency ? "in other currencies" : "that have a currency";
  const denied = mode === "shadow" ? "would be denied" : "are denied";
  if (others === "ignore") return `Payments ${rest} are ignored.`;
  if (!Array.isArray(others) || others.length === 0) return `Payments ${rest} ${denied}.`;
  return `Payments in ${listed(others)} are ignored, and the rest ${rest} ${denied}.`;
}
function oneOfEach(keys) {
  return byKind(keys).map(anyOf).join(", and with ");
}
function anyOf(keys) {
  return listed(keys, "disjunction");
}
function byKind(keys) {
  const kinds = /* @__PURE__ */ new Map();
  for (const key of keys) {
    const kind = key.slice(0, key.indexOf(":") + 1) || key;
    kinds.set(kind, [...kinds.get(kind) ?? [], key]);
  }
  return [...kinds.values()];
}

// src/console/view.ts
var REFRESH_MILLIS = 2e3;
var AIMING_MILLIS = 3e3;
function liveView(signal, { load, draw: draw2, holds = (isInUse) => isInUse }) {
  const root = part("div", "view");
  root.tabIndex = -1;
  let content;
  let isPressed = false;
  let lastAim = Number.NEGATIVE_INFINITY;
  let lastLoad = 0;
  root.addEventListener("pointermove", ({ target }) => {
    if (target instanceof Element && target.closest("ol")) lastAim = performance.now();
  });
  root.addEventListener("pointerdown", (event) => {
    isPressed = event.button === 0;
  });
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => isPressed = false, { signal });
  const isHeld = () => content !== void 0 && holds(isPressed || performance.now() - lastAim < AIMING_MILLIS);
  const redraw = (isAsked = true) => {
    if (isAsked && isSelected(root)) getSelection()?.removeAllRanges();
    const hadFocus = root.contains(document.activeElement);
    patch(root, element("div", ...present2(content?.() ?? [])));
    if (hadFocus && !root.contains(document.activeElement)) root.focus({ preventScroll: true });
  };
  const refresh = async (isAsked) => {
    if (!isAsked && isHeld()) return;
    const turn = isAsked ? ++lastLoad : lastLoad;
    const next = await load().then(
      (data) => () => draw2(data),
      (failure) => () => [part("p", "notice", `The server refuses this view. ${plain(failure.message)}`)]
    );
    if (signal.aborted || turn !== lastLoad || !isAsked && isHeld()) return;
    content = next;
    redraw(isAsked);
  };
  poll(signal, REFRESH_MILLIS, () => refresh(false));
  return { root, redraw: () => redraw(), reload: () => refresh(true) };
}
function isSelected(node) {
  const selection = getSelection();
  return selection?.isCollapsed === false && selection.containsNode(node, true);
}
function patch(shown2, wanted) {
  const kept = byIdentity(shown2);
  const next = byIdentity(wanted);
  const leaving = [...kept].flatMap(([identity, node]) => next.has(identity) ? [] : node);
  if (leaving.some(isSelected)) return;
  for (const node of leaving) node.remove();
  let place = shown2.firstChild;
  for (const [identity, node] of next) {
    const old = kept.get(identity);
    if (old) update(old, node);
    if (old && old === place) place = old.nextSibling;
    else shown2.insertBefore(old ?? node, place);
  }
}
function update(old, node) {
  if (!(old instanceof HTMLElement && node instanceof HTMLElement)) {
    if (old.nodeValue !== node.nodeValue && !isSelected(old)) old.nodeValue = node.nodeValue;
    return;
  }
  for (const name of /* @__PURE__ */ new Set([...old.getAttributeNames(), ...node.getAttributeNames()])) {
    const value = node.getAttribute(name);
    if (value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else if (name === "style") old.style.cssText = node.style.cssText;
    else old.setAttribute(name, value);
  }
  old.onclick = node.onclick;
  patch(old, node);
}
function byIdentity(parent) {
  const seen = /* @__PURE__ */ new Map();
  return new Map(
    [...parent.childNodes].map((node) => {
      const kind = `${node.nodeName} ${node instanceof HTMLElement ? node.dataset.name ?? "" : ""}`;
      seen.set(kind, (seen.get(kind) ?? 0) + 1);
      return [`${seen.get(kind)} ${kind}`, node];
    })
  );
}

// src/console/wire.ts
async function read(path, signal, query2) {
  return (await readTagged(path, signal, query2)).body;
}
function readTagged(path, signal, query2) {
  return request("GET", path, { signal, query: query2 });
}
async function controlsByName(signal) {
  const controls = await read("controls", signal);
  return new Map(controls.map((control) => [control.name ?? "", control]));
}
function fitsInPath(key) {
  return key !== "." && key !== "..";
}
function keyPath(key) {
  return `keys/${encodeURIComponent(key)}`;
}

// src/console/controls/form.ts
var MODES = { shadow: "Shadow: only report", enforce: "Enforced: deny" };
var COUNTS = { approved: "Approved payments", attempts: "All attempts, even denied" };
var OTHERS = { deny: "Deny them", ignore: "Ignore them", list: "Ignore some, deny the rest" };
var PERIODS = {
  sliding: "A sliding window",
  day: "A calendar day",
  week: "A calendar week",
  month: "A calendar month",
  quarter: "A calendar quarter",
  year: "A calendar year",
  lifetime: "A lifetime",
  none: "None"
};
function controlForm(control) {
  const name = textInput("/name", control.name);
  name.readOnly = Boolean(control.version);
  const mode = choice("/mode", MODES, control.mode ?? "enforce");
  const per = textInput("/per", control.per);
  const description = textArea("/description", control.description);
  const [maxSum, maxAmount] = [numberInput("/maxSum", control.maxSum), numberInput("/maxAmount", control.maxAmount)];
  const maxCount = numberInput("/maxCount", control.maxCount);
  const maxDistinct = numberInput("/maxDistinct/max", control.maxDistinct?.max);
  const distinctOf = textInput("/maxDistinct/of", control.maxDistinct?.of);
  const currency = textInput("/currency", control.currency);
  const [when, unless] = [textArea("/when", control.when?.join("\n")), textArea("/unless", control.unless?.join("\n"))];
  const counts = choice("/counts", COUNTS, control.counts ?? "approved");
  const [window, others] = [windowFields(control), otherCurrencyFields(control)];
  const root = part(
    "div",
    "editor",
    part(
      "div",
      "fields",
      field("Name", name, name.readOnly ? "A name cannot be changed" : "Such as daily-spend"),
      field("Kind of key", per, "Such as card, to limit each card. Empty limits all payments together."),
      field("Mode", mode)
    ),
    fieldGroup(
      "Limits: fill in one or more",
      field("Total amount", maxSum),
      field("Largest payment", maxAmount),
      field("Currency", currency, "Such as USD. If empty, the amounts are for payments without a currency."),
      field("Number of payments", maxCount),
      field("Number of different keys", maxDistinct),
      field("Kind of those keys", distinctOf, "Such as card, for cards per device")
    ),
    fieldGroup("Period", ...window.fields),
    fieldGroup(
      "Details",
      field("Only with these keys", when, "One on each line, such as mcc:7995"),
      field("Not with these keys", unless, "One on each line, such as tier:vip"),
      field("What counts", counts),
      ...others.fields,
      field("Description", description)
    )
  );
  const read3 = () => {
    const distinct = { of: distinctOf.value.trim(), max: typedCount(maxDistinct) ?? "" };
    return {
      name: name.value.trim(),
      description: description.value.trim() || void 0,
      per: per.value.trim() || void 0,
      window: window.read(),
      currency: currency.value.trim().toUpperCase() || void 0,
      otherCurrencies: maxSum.value.trim() || maxAmount.value.trim() ? others.read() : void 0,
      maxSum: typedAmount(maxSum),
      maxCount: typedCount(maxCount),
      maxDistinct: distinct.of || distinct.max ? distinct : void 0,
      maxAmount: typedAmount(maxAmount),
      when: items(when.value, "\n"),
      unless: items(unless.value, "\n"),
      counts: counts.value,
      mode: mode.value
    };
  };
  return { root, read: read3 };
}
function windowFields({ window }) {
  const calendar = typeof window === "object" ? window : void 0;
  const [ownLength, ownUnit] = typeof window === "string" ? splitDuration(window) : ["24", "h"];
  const kind = choice("/window", PERIODS, calendar?.calendar ?? (window ? "sliding" : "none"));
  const length = numberInput("/window", ownLength);
  const units = Object.fromEntries(Object.entries(UNITS2).map(([unit2, word]) => [unit2, `${word}s`]));
  const unit = choice("unit", units, ownUnit);
  const zone2 = textInput("/window/timeZone", calendar?.timeZone ?? localZone());
  const zones = element("datalist", ...Intl.supportedValuesOf("timeZone").map((name) => new Option(name)));
  zones.id = "time-zones";
  zone2.setAttribute("list", zones.id);
  const [sliding, zoneField] = [[field("Length", length), field("Unit", unit)], field("Time zone", zone2)];
  const startDay = numberInput("/window/startDay", calendar?.startDay);
  const startField = field("Start day", startDay, "Empty means 1. For a week, 1 is Monday.");
  kind.oninput = () => {
    for (const each of sliding) each.hidden = kind.value !== "sliding";
    zoneField.hidden = ["sliding", "lifetime", "none"].includes(kind.value);
    startField.hidden = !["week", "month", "quarter"].includes(kind.value);
    kind.name = kind.value === "sliding" ? "period" : "/window";
  };
  kind.dispatchEvent(new Event("input"));
  const read3 = () => {
    if (kind.value === "none") return void 0;
    if (kind.value !== "sliding")
      return {
        calendar: kind.value,
        timeZone: zoneField.hidden ? void 0 : zone2.value.trim() || "UTC",
        startDay: startField.hidden ? void 0 : typedCount(startDay)
      };
    const count = typedCount(length) ?? "";
    if (!/^[1-9]\d*$/.test(count)) throw new Mistake(length.name, "Enter the length as a whole number above zero.");
    return count + unit.value;
  };
  return { fields: [field("Counted over", kind), ...sliding, zoneField, startField, zones], read: read3 };
}
function otherCurrencyFields({ otherCurrencies: own }) {
  const kind = choice("/otherCurrencies", OTHERS, Array.isArray(own) ? "list" : own ?? "deny");
  const list = textInput("/otherCurrencies", Array.isArray(own) ? own.join(", ") : "");
  const listField = field("Currencies to ignore", list, "Such as EUR, GBP");
  kind.oninput = () => {
    listField.hidden = kind.value !== "list";
    kind.name = kind.value === "list" ? "others" : "/otherCurrencies";
  };
  kind.dispatchEvent(new Event("input"));
  return {
    fields: [field("Other currencies", kind), listField],
    read: () => kind.value === "list" ? items(list.value.toUpperCase(), /[\s,;]/) ?? "deny" : kind.value
  };
}
function items(text, separator) {
  const all = text.split(separator).flatMap((item) => item.trim() || []);
  return all.length > 0 ? all : void 0;
}

// src/console/controls/store.ts
var CREATE_TRIES = 3;
function isRefusal(failure, code) {
  return failure instanceof Refusal && failure.code === code;
}
async function readControl(name, signal) {
  try {
    return await readTagged(`controls/${name}`, signal);
  } catch (failure) {
    throw isRefusal(failure, "NOT_FOUND") ? new Error(`Someone else has deleted ${name}.`) : failure;
  }
}
async function replace(stored, control, signal, reset) {
  const options = { signal, body: asRequest(control), ifMatch: stored.etag, query: { reset } };
  await request("PUT", `controls/${stored.body.name}`, options);
}
async function remove({ body, etag }, signal) {
  await request("DELETE", `controls/${body.name}`, { signal, ifMatch: etag });
}
async function create(control, signal) {
  for (let tries = 1; ; tries++) {
    const { body: others, etag } = await readTagged("controls", signal);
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
function asRequest({ version: _version, countingSince: _since, progress: _progress, ...control }) {
  const { window, maxCount, maxDistinct } = control;
  const calendar = typeof window === "object" ? window : void 0;
  return {
    ...control,
    window: calendar?.startDay ? { ...calendar, startDay: asNumber(calendar.startDay) } : window,
    maxCount: maxCount && asNumber(maxCount),
    maxDistinct: maxDistinct && { ...maxDistinct, max: asNumber(maxDistinct.max) }
  };
}

// src/console/controls/summary.ts
function summary(control) {
  return part(
    "div",
    "summary",
    part("p", "sentence", sentence(control)),
    part("p", "muted", conditions(control).join(" ")),
    control.state === "counting" && part("p", "quote", stillCounting(control))
  );
}
function stillCounting({ progress }) {
  const meanwhile = "Until then its earlier version applies, if it has one.";
  return `Not in force yet: counting past payments, ${progress ?? "0"}% done. ${meanwhile}`;
}

// src/console/controls/actions.ts
var CHANGED = "Someone else changed this control while you had it open, so nothing was";
async function createControl(signal, created) {
  const editor = new Editor({ window: "24h", mode: "shadow" });
  const act = () => create(editor.read(), signal);
  if (!await ask(signal, { title: "New control", content: editor.content, confirm: "Create", act })) return false;
  created(editor.read().name ?? "");
  return `Created ${editor.read().name}.`;
}
async function editControl(name, signal) {
  let stored = await readControl(name, signal);
  const editor = new Editor(stored.body);
  const save = async (control) => {
    if ((control.currency ?? "") !== (stored.body.currency ?? "")) {
      const { overrides } = await read(`controls/${name}/overrides`, signal);
      if (overrides.length > 0 && !await ask(signal, currencyWarning(control))) return false;
    }
    try {
      await replace(stored, control, signal);
    } catch (failure) {
      if (!isRefusal(failure, "COUNTERS_WOULD_RESET")) throw failure;
      if (!await ask(signal, resetWarning(stored.body))) return false;
      await replace(stored, control, signal, "true");
    }
    return true;
  };
  const act = async () => {
    const control = editor.read();
    try {
      return await save(control);
    } catch (failure) {
      if (!isRefusal(failure, "PRECONDITION_FAILED")) throw failure;
      const own = differences(stored.body, control);
      stored = await readControl(name, signal);
      editor.fill({ ...stored.body, ...own });
      throw new Error(`${CHANGED} saved. The form now has their version with your changes. Check it, and save again.`);
    }
  };
  return await ask(signal, { title: `Edit ${name}`, content: editor.content, confirm: "Save", act }) && `Saved ${name}.`;
}
async function setMode(name, mode, signal) {
  const [title, confirm, effect, outcome] = mode === "enforce" ? [`Enforce ${name}?`, "Enforce", "will be denied", "is now enforced"] : [`Move ${name} to shadow?`, "Move to shadow", "will be listed under Denials, but allowed", "is now in shadow"];
  const warning = `From now on, payments that exceed it ${effect}. It keeps what it has counted.`;
  const change = (stored) => replace(stored, { ...stored.body, mode }, signal);
  return await askAbout(name, signal, { title, confirm, content: [warning] }, change) && `${name} ${outcome}.`;
}
async function deleteControl(name, signal) {
  const warning = "It stops applying at once. Its counters and overrides are deleted too, and that cannot be undone.";
  const question = { title: `Delete ${name}?`, confirm: "Delete", content: [warning], isDestructive: true };
  return await askAbout(name, signal, question, (stored) => remove(stored, signal)) && `Deleted ${name}.`;
}
async function askAbout(name, signal, question, change) {
  let stored = await readControl(name, signal);
  const quote = part("div", "quote", summary(stored.body));
  const act = async () => {
    try {
      await change(stored);
    } catch (failure) {
      if (!isRefusal(failure, "PRECONDITION_FAILED") && !isRefusal(failure, "NOT_FOUND")) throw failure;
      stored = await readControl(name, signal);
      quote.replaceChildren(summary(stored.body));
      throw new Error(`${CHANGED} done. It now reads as above. Check it, and confirm again.`);
    }
  };
  return ask(signal, { ...question, content: [quote, part("p", "", ...question.content)], act });
}
function currencyWarning({ name, currency }) {
  const effect = `Overrides keep their figures, which will then be ${currency ? `in ${currency}` : "without a currency"}.`;
  return {
    title: `Change the currency of ${name}?`,
    content: [element("p", `${effect} Nothing is converted, so check each of them.`)],
    confirm: "Change currency",
    isDestructive: true
  };
}
function resetWarning({ name, per, countingSince }) {
  const cause = "This change needs new counters, and the ledger does not reach back far enough to fill them.";
  const loss = `${cause} All that it has counted since ${moment(countingSince ?? "")} is lost.`;
  const effect = `${per ? `Every ${per}` : "The count"} starts again from zero, with the whole limit free.`;
  return {
    title: `Reset the counters of ${name}?`,
    content: [element("p", `${loss} ${effect}`), element("p", "To keep them, cancel and create a second control.")],
    confirm: "Reset counters and save",
    isDestructive: true
  };
}
function differences(before, after) {
  const isChanged = ([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name]);
  return Object.fromEntries(Object.entries(after).filter(isChanged));
}
var Editor = class {
  preview = part("div", "quote preview");
  fields = element("div");
  content = [this.preview, this.fields];
  read = () => ({});
  constructor(control) {
    this.fields.oninput = () => this.describe();
    this.fill(control);
  }
  fill(control) {
    const form = controlForm(control);
    const untouched = form.read();
    this.read = () => ({ name: "", ...control, ...differences(untouched, form.read()) });
    const hadFocus = this.fields.contains(document.activeElement);
    this.fields.replaceChildren(form.root);
    if (hadFocus) form.root.querySelector("input")?.focus();
    this.describe();
  }
  describe() {
    try {
      this.preview.replaceChildren(summary(this.read()));
    } catch (failure) {
      if (!(failure instanceof Mistake)) throw failure;
      this.preview.replaceChildren(part("p", "muted", failure.message));
    }
  }
};

// src/console/controls/page.ts
var PAGE = 50;
function showControls(root, parameters, signal) {
  const search = Object.assign(textInput("control", parameters.get("control"), "Name or word"), {
    type: "search"
  });
  let shown2 = PAGE;
  let newest = "";
  const row2 = (control, tally) => {
    const [name, isShadow] = [control.name ?? "", control.mode === "shadow"];
    const action = (label, act, style = "") => button(label, () => perform(act), style, name);
    const about = part(
      "div",
      "about",
      part("div", "titled", element("h2", name), isShadow ? badge("Shadow", "warn") : badge("Enforced", "good")),
      summary(control),
      control.description && part("p", "muted description", control.description)
    );
    const actions = part(
      "div",
      "actions",
      action(isShadow ? "Enforce" : "To shadow", () => setMode(name, isShadow ? "enforce" : "shadow", signal)),
      action("Edit", () => editControl(name, signal)),
      action("Delete", () => deleteControl(name, signal), "danger")
    );
    return named(name, part("li", "control", about, howOften(tally), actions));
  };
  const view = liveView(signal, {
    load: () => Promise.all([controlsByName(signal), read("statistics/controls", signal)]),
    draw: ([controls, statistics]) => {
      if (controls.size === 0) {
        const advice = "A control is a limit such as \u201Ceach card: at most 500 USD a day\u201D. Choose New control to add one.";
        return [emptyState("No controls yet", advice)];
      }
      const found = [...controls.values()].filter((control) => mentions(control, search.value));
      if (found.length === 0) return [emptyState("No control matches", "Try fewer words, or clear the search.")];
      const tallies = new Map(statistics.controls.map((tally) => [tally.name, tally]));
      const isFirst = ({ name }) => Number(name === (search.value.trim() || newest));
      const page = found.sort((one, other) => isFirst(other) - isFirst(one)).slice(0, shown2);
      const more = () => {
        shown2 += PAGE;
        view.redraw();
      };
      return [
        part("ul", "card rows", ...page.map((control) => row2(control, tallies.get(control.name ?? "")))),
        part(
          "div",
          "paging",
          part("p", "muted", `${grouped(String(page.length))} of ${counted(controls.size, "control")}`),
          found.length > shown2 && button("Show more", more)
        )
      ];
    }
  });
  const outcome = outcomeLine();
  const perform = performer(outcome, view.reload);
  const reveal = (name) => {
    newest = name;
    search.value = "";
    search.dispatchEvent(new Event("input"));
  };
  search.oninput = () => {
    shown2 = PAGE;
    history.replaceState(null, "", pageLink("controls", { control: search.value }));
    view.redraw();
  };
  const create2 = button("New control", () => perform(() => createControl(signal, reveal)), "primary apart");
  root.append(searchForm(view.redraw, field("Find a control", search), create2), outcome, view.root);
}
function mentions(control, search) {
  if (!search.trim()) return true;
  const mode = control.mode === "shadow" ? "shadow" : "enforced";
  const text = [control.name, mode, control.description, sentence(control), ...conditions(control)].join(" ");
  const words = search.toLowerCase().split(/\s+/);
  return words.every((word) => text.toLowerCase().includes(word));
}
function howOften(tally) {
  if (!tally) return part("div", "tally");
  const { name, mode, applied, exceeded } = tally;
  const since = `since ${moment(tally.since)}`;
  if (applied === "0") return part("div", "tally", part("p", "muted", `It has applied to no payment ${since}.`));
  const percent = 100 * Number(exceeded) / Number(applied);
  const share = percent > 0 && percent < 0.1 ? "under 0.1%" : `${Number(percent.toFixed(1))}%`;
  const times = `Exceeded ${counted(exceeded, "time")}`;
  return part(
    "div",
    "tally",
    part("p", "split", link(pageLink("denials", { control: name }), times), element("b", share)),
    meter(exceeded, applied, mode === "shadow" ? "warn" : "bad"),
    part("p", "muted", `in ${counted(applied, "payment")} ${since}`)
  );
}

// src/console/denials/row.ts
function denialList(denials, controls) {
  return part("ol", "card rows", ...denials.map((denial) => row(denial, controls)));
}
function row(denial, controls) {
  const blocks = (denial.blockedKeys ?? []).map((key) => element("li", keyLink(key), " was blocked."));
  const reasons = denial.controls.flatMap(
    (standing) => (standing.reasons ?? []).map(
      (reason2) => part(
        "li",
        "",
        element("b", controlLink(standing.name)),
        standing.mode === "shadow" ? " (shadow): " : ": ",
        ...explain2(reason2, standing, denial, asItWas(controls.get(standing.name), standing, denial))
      )
    )
  );
  const time = Object.assign(part("time", "muted", moment(denial.time)), { dateTime: denial.time, title: denial.time });
  const item = part(
    "li",
    "denial",
    part("div", "verdict", denial.allowed ? badge("Shadow: allowed", "warn") : badge("Denied", "bad"), time),
    part("b", "amount", money(denial.amount, denial.currency)),
    part("ul", "reasons", ...blocks, ...reasons),
    part("p", "keys", ...denial.keys.map(keyLink), part("span", "muted", "id ", keyText(denial.id)))
  );
  return named(`${denial.time} ${denial.id}`, item);
}
function asItWas(control, { version }, denial) {
  const wasCounting = Date.parse(control?.countingSince ?? "") <= Date.parse(denial.time);
  return wasCounting && control?.version === version ? control : void 0;
}
function explain2(reason2, standing, denial, control) {
  const amount = (figure = "0") => money(figure, standing.currency);
  const over = (limit, used) => [
    `over the limit of ${`${limit} ${control ? period(control) : ""}`.trim()}. `,
    standing.key ? keyLink(standing.key) : "The count for all payments",
    ` stood at ${used}.`
  ];
  switch (reason2) {
    case "maxSum":
      return over(amount(standing.maxSum), `${amount(standing.sum)}, with ${amount(standing.remainingSum)} left`);
    case "maxCount":
      return over(counted(standing.maxCount ?? "0", countedThing(control)), grouped(standing.count ?? "0"));
    case "maxDistinct":
      return over(different(standing.maxDistinct?.max ?? "0", control?.maxDistinct?.of), standing.distinct ?? "0");
    case "maxAmount":
      return [`over the limit of ${amount(standing.maxAmount)} for one payment.`];
    case "allowOnly":
      return ["the payment lacks a key from the list of those allowed."];
    case "denyAny":
      return ["the payment has a key from the list of those denied."];
    case "missingKey":
      return [`the payment lacks ${control?.per ? `a \u201C${control.per}\u201D key` : "a key"} that is required.`];
    case "currency": {
      const own = denial.currency ? `is in ${denial.currency}` : "has no currency";
      return [
        `the payment ${own}, and the limit is ${standing.currency ? `in ${standing.currency}` : "for those without one"}.`
      ];
    }
  }
}

// src/console/denials/page.ts
var PAGE2 = "25";
function showDenials(root, parameters, signal) {
  const given = (name) => parameters.get(name) ?? "";
  const filters = { key: given("key"), id: given("id"), control: given("control") };
  const { form, offer: offer2 } = filterForm(filters);
  const state = part("p", "muted apart");
  const cursors = [];
  let isPaused = false;
  const describe = (isInUse = false) => {
    const [isOlder, held] = [cursors.length > 0, isInUse ? "Held while you use the list" : "Newest first, live"];
    setText(state, isOlder ? `Page ${cursors.length + 1}` : isPaused ? "Paused" : held);
    setText(pause2, isPaused ? "Resume" : "Pause");
    pause2.hidden = isOlder;
    if ((isOlder || isPaused) && document.body.dataset.state === "live") announce("idle");
    return isOlder || isPaused || isInUse;
  };
  const pause2 = button("Pause", () => {
    isPaused = !isPaused;
    if (!describe()) view.reload();
  });
  const turn = async (change) => {
    change();
    await view.reload();
    describe();
    view.root.focus({ preventScroll: true });
    scrollTo(0, 0);
  };
  const view = liveView(signal, {
    load: () => Promise.all([
      read("denials", signal, { ...filters, before: cursors.at(-1), limit: PAGE2 }),
      controlsByName(signal)
    ]),
    holds: (isInUse) => describe(isInUse || isSelected(view.root) || view.root.querySelector(":focus-visible") !== null),
    draw: ([{ denials, next }, controls]) => {
      offer2(controls);
      const depth = cursors.length;
      return [
        denials.length > 0 ? denialList(denials, controls) : nothingFound(filters, depth > 0),
        part(
          "div",
          "paging",
          denials.length > 0 && part("p", "muted", `Times are in your time zone, ${localZone()}.`),
          depth > 1 && button("Newest", () => turn(() => cursors.splice(0))),
          depth > 0 && button("Newer", () => turn(() => cursors.splice(depth - 1))),
          next && button("Older", () => turn(() => cursors.splice(depth, 1, next)))
        )
      ];
    }
  });
  describe();
  form.append(part("div", "pacing", state, pause2));
  root.append(form, view.root);
}
function filterForm(filters) {
  const [key, id] = [textInput("key", filters.key, "Any"), textInput("id", filters.id, "Any")];
  const control = choice("control", { "": "Any", "@block": "A blocked key" }, filters.control);
  const offered2 = /* @__PURE__ */ new Set(["", "@block"]);
  const add = (name) => {
    if (!offered2.has(name)) control.add(new Option(name, name, false, name === filters.control));
    offered2.add(name);
  };
  add(filters.control);
  const form = searchForm(
    () => location.assign(pageLink("denials", { key: key.value, id: id.value, control: control.value })),
    field("Key", key),
    field("Payment id", id),
    field("Control", control),
    element("button", "Filter"),
    Object.values(filters).some(Boolean) && link(pageLink("denials"), "Show all")
  );
  return { form, offer: (controls) => [...controls.keys()].forEach(add) };
}
function nothingFound(filters, isOlder) {
  if (isOlder) return emptyState("No older denials", "Only the latest are kept.");
  if (!Object.values(filters).some(Boolean))
    return emptyState(
      "No denials yet",
      "A payment appears here as soon as it exceeds one of the ",
      link(pageLink("controls"), "controls"),
      " or has a blocked key."
    );
  const trimmed = { ...filters, key: filters.key.trim(), id: filters.id.trim() };
  return emptyState(
    "No denial matches",
    "A key or an id must match exactly, in letter case and spaces too. Only the latest denials are kept. ",
    (trimmed.key !== filters.key || trimmed.id !== filters.id) && link(pageLink("denials", trimmed), "Search without the spaces at its ends")
  );
}

// src/console/key/actions.ts
var KeyActions = class {
  key;
  signal;
  constructor(key, signal) {
    this.key = key;
    this.signal = signal;
  }
  async block() {
    const [reason2, end] = [textInput("/reason"), endField()];
    const content = [
      this.say("Every payment with ", " will be denied, refunds aside."),
      this.key !== this.key.trim() && part("p", "notice", "This key starts or ends with a space. The key without the space will stay open."),
      field("Reason", reason2),
      end.field
    ];
    const act = () => this.put("/block", { reason: reason2.value.trim() || void 0, until: end.read() });
    return await ask(this.signal, { title: "Block this key?", confirm: "Block", content, act }) && "The key is blocked.";
  }
  lift() {
    const content = [this.say("Payments with ", " will be allowed again, as far as the controls allow them.")];
    return this.delete("/block", { title: "Lift the block?", confirm: "Lift block", content }, "The block is lifted.");
  }
  liftTemporary() {
    const content = [this.say("The temporary block of ", " will end now. A block with no end stays.")];
    const question = { title: "Lift the temporary block?", confirm: "Lift temporary block", content };
    return this.delete("/block?temporary=true", question, "The temporary block is lifted.");
  }
  reset() {
    const content = [
      this.say("", " starts again from zero in every control and currency, so all its limits are free again."),
      part("p", "", "Its block, overrides and denials stay. A reset cannot be undone.")
    ];
    const question = { title: "Reset this key?", confirm: "Reset", content, isDestructive: true };
    return this.delete("/counters", question, "The key is reset.");
  }
  erase() {
    const content = [
      this.say("", " starts again from zero, and its overrides and every denial that has it are deleted."),
      part("p", "", "Within an hour its text has left the storage, though not earlier backups. This cannot be undone.")
    ];
    return this.delete(
      "",
      { title: "Erase this key?", confirm: "Erase", content, isDestructive: true },
      "The key is erased."
    );
  }
  /** The form starts from `own`, which is one of the key's two overrides. */
  async override(standing, control, own) {
    const { name, currency, override: top } = standing;
    const [temporary, lasting] = top?.until ? [top, top.standing] : [void 0, top];
    const [sum, amount] = [numberInput("/maxSum", own?.maxSum), numberInput("/maxAmount", own?.maxAmount)];
    const count = numberInput("/maxCount", own?.maxCount);
    const distinct = numberInput("/maxDistinct", own?.maxDistinct?.max);
    const [end, unit] = [endField(own?.until), currency ? ` in ${currency}` : ""];
    const content = [
      control && part("div", "quote", summary(control)),
      this.say("Give ", " limits of its own. An empty field leaves the control's limit."),
      lasting && part(
        "p",
        "",
        "With an end, it lies on top of the standing override, which fills its empty fields and then returns."
      ),
      top?.until && part("p", "", "Without an end, it becomes the standing override, and the temporary one stays on top."),
      standing.maxSum && field(`Total amount${unit}`, sum),
      standing.maxAmount && field(`Largest payment${unit}`, amount),
      standing.maxCount && field("Number of payments", count),
      standing.maxDistinct && field("Number of different keys", distinct),
      end.field
    ];
    const act = () => {
      const [maxCount, max] = [typedCount(count), typedCount(distinct)];
      const until = end.read();
      const { allowOnly, denyAny, startDay, timeZone } = (until ? temporary : lasting) ?? {};
      return this.put(`/overrides/${name}`, {
        maxSum: standing.maxSum && typedAmount(sum),
        maxAmount: standing.maxAmount && typedAmount(amount),
        maxCount: standing.maxCount && maxCount && asNumber(maxCount),
        maxDistinct: standing.maxDistinct && max && { max: asNumber(max) },
        allowOnly,
        denyAny,
        startDay: startDay && asNumber(startDay),
        timeZone,
        until
      });
    };
    const isSaved = await ask(this.signal, { title: `Override ${name}`, confirm: "Save", content, act });
    return isSaved && `The key has its own limits in ${name}.`;
  }
  removeOverrides(name) {
    const content = [this.say("", ` will have the usual limits of ${name} again.`)];
    const question = { title: "Remove the override?", confirm: "Remove", content };
    return this.delete(`/overrides/${name}`, question, "The override is removed.");
  }
  removeTemporaryOverride(name) {
    const content = [this.say("", ` will have its standing override again, or else the usual limits of ${name}.`)];
    const question = { title: "Remove the temporary override?", confirm: "Remove", content };
    return this.delete(`/overrides/${name}?temporary=true`, question, "The temporary override is removed.");
  }
  say(before, after) {
    return part("p", "", before, part("b", "", keyText(this.key)), after);
  }
  put(path, body) {
    return request("PUT", keyPath(this.key) + path, { signal: this.signal, body });
  }
  async delete(path, question, outcome) {
    const headers = { "Idempotency-Key": crypto.getRandomValues(new Uint32Array(4)).join("-") };
    const act = () => request("DELETE", keyPath(this.key) + path, { signal: this.signal, headers });
    return await ask(this.signal, { ...question, act }) && outcome;
  }
};

// src/console/key/blocks.ts
function blockInWords({ reason: reason2, until, standing }) {
  const why = (text) => text ? ` Reason: ${text}` : "";
  if (!until) return `Blocked, with no end.${why(reason2)}`;
  if (!standing) return `Blocked until ${moment(until)}.${why(reason2)}`;
  const quoted = (text) => text ? ` (${text})` : "";
  return `Blocked, with no end${quoted(standing.reason)}. A temporary block lies on top until ${moment(until)}${quoted(reason2)}.`;
}
function blockList(signal) {
  let after;
  const turn = async (cursor) => {
    after = cursor;
    await view.reload();
    scrollTo(0, 0);
  };
  const view = liveView(signal, {
    load: () => read("blocks", signal, { after }),
    draw: ({ blocks, next }) => {
      const rows = blocks.map(
        (block) => named(block.key, part("li", "split", keyLink(block.key), part("span", "muted", blockInWords(block))))
      );
      const none = part("p", "card muted", "No key is blocked. To block one, look it up above.");
      return [
        element("section", element("h2", "Blocked keys"), rows.length > 0 ? part("ul", "card rows", ...rows) : none),
        part("div", "paging", after && button("First page", () => turn()), next && button("Next", () => turn(next)))
      ];
    }
  });
  return view.root;
}

// src/console/key/standing.ts
function standingCard(standing, control, actions) {
  const { name, currency, maxSum, maxCount, maxDistinct, maxAmount } = standing;
  const amount = (figure) => money(figure, currency);
  const card = part(
    "li",
    "card standing",
    part(
      "div",
      "titled",
      element("h3", controlLink(name)),
      standing.mode === "shadow" && badge("Shadow", "warn"),
      standing.exceeded && badge("Over the limit", "bad"),
      standing.warning && !standing.exceeded && badge("Near the limit", "warn"),
      standing.exempt && badge("Exempt", "good")
    ),
    control && summary(control),
    ...overridesInWords(standing, control).map((words) => part("p", "quote", words)),
    maxSum && usage(standing.sum, maxSum, standing.remainingSum, amount(maxSum), amount),
    maxCount && usage(standing.count, maxCount, standing.remainingCount, counted(maxCount, countedThing(control))),
    maxDistinct && usage(
      standing.distinct,
      maxDistinct.max,
      standing.remainingDistinct,
      different(maxDistinct.max, control?.maxDistinct?.of)
    ),
    maxAmount && element("p", `Up to ${amount(maxAmount)} in one payment`),
    part("div", "paging", part("p", "muted", restart(standing)), part("div", "actions", ...actions))
  );
  return named(name, card);
}
function usage(used = "0", limit, left = "0", limitInWords, spell = grouped) {
  return part(
    "div",
    "usage",
    part(
      "p",
      "split",
      element("span", `${grouped(used)} of ${limitInWords} used`),
      element("b", `${spell(left)} left`)
    ),
    meter(used, limit, left === "0" ? "bad" : "")
  );
}
function restart({ resetsAt, clearsAt }) {
  if (resetsAt) return `Resets at ${moment(resetsAt)}, your time`;
  return clearsAt ? `Back to zero by ${moment(clearsAt)}, your time` : "";
}
function overridesInWords({ override: top, currency }, control) {
  const calendar = typeof control?.window === "object" ? control.window?.calendar : void 0;
  const limits = (own) => listed(
    [
      own.maxSum && money(own.maxSum, currency),
      own.maxCount && counted(own.maxCount, countedThing(control)),
      own.maxDistinct && different(own.maxDistinct.max, control?.maxDistinct?.of),
      own.maxAmount && `${money(own.maxAmount, currency)} in one payment`,
      ...keyLists(own),
      own.startDay && `periods from ${firstDay(own.startDay, calendar)}`,
      own.timeZone && zone(own.timeZone)
    ].filter((limit) => Boolean(limit))
  );
  if (!top) return [];
  const inForce = `Override for this key: ${limits(top)}, ${top.until ? `until ${moment(top.until)}` : "with no end"}.`;
  return top.standing ? [inForce, `Standing override beneath it: ${limits(top.standing)}, with no end.`] : [inForce];
}

// src/console/key/traffic.ts
var MOST_CURRENCIES = 200;
async function readTraffic(key, signal) {
  const { retentionMillis } = await read("statistics/currencies", signal, { key });
  const window = duration(Number(retentionMillis));
  const query2 = { key, window: window.spelled };
  const all = (await read("statistics/currencies", signal, query2)).currencies;
  const busiest2 = all.slice(0, MOST_CURRENCIES).map(({ currency }) => currency);
  const figures = busiest2.sort().map(async (currency) => ({
    currency,
    ...await read("statistics/decimal", signal, { ...query2, currency })
  }));
  return { window, currencies: await Promise.all(figures), leftOut: all.length - busiest2.length };
}
function trafficSection(key, { window, currencies, leftOut }) {
  const figure = (label, digits2) => element("p", part("span", "muted", `${label} `), part("b", "amount", grouped(digits2)));
  const rows = currencies.map(({ currency, sum, count, avg, max }) => {
    const name = currency ?? "No currency";
    const title = currency ? link(liveLink({ key, currency, window: window.spelled }), name) : name;
    const figures = [figure("Total", sum), figure("Payments", count), figure("Average", avg), figure("Largest", max)];
    return named(name, part("li", "traffic", element("h3", title), ...figures));
  });
  const none = "No payments in this time. A key must match exactly, in letter case and spaces too.";
  return part(
    "section",
    "",
    element("h2", `Payments in the last ${window.words}`),
    rows.length > 0 ? part("ul", "card rows", ...rows) : part("p", "card muted", none),
    leftOut > 0 && part("p", "muted", `${counted(leftOut, "quieter currency", "quieter currencies")} left out.`)
  );
}

// src/console/key/page.ts
var STANDINGS = 24;
var DENIALS = "5";
function showKey(root, parameters, signal) {
  const key = parameters.get("key") ?? "";
  const input = textInput("key", key, "card:81");
  const lookUp = () => location.assign(pageLink("key", { key: input.value }));
  root.append(searchForm(lookUp, field("Key", input), element("button", "Look up")));
  if (!key) {
    const advice = "Enter a key, such as a card, to see what it has used and has left, and to block it or change its limits.";
    root.append(emptyState("Look up a key", advice), blockList(signal));
    return;
  }
  if (key.trim() && key.trim() !== key) {
    const other = link(pageLink("key", { key: key.trim() }), "Look it up without");
    root.append(part("p", "notice", "This key starts or ends with a space, which makes it another key. ", other));
  }
  root.append(...keyView(key, signal));
}
function keyView(key, signal) {
  const [actions, outcome] = [new KeyActions(key, signal), outcomeLine()];
  let shown2 = STANDINGS;
  const card = (standing, control) => {
    const { name, override } = standing;
    const action = (label, act) => button(label, () => perform(act), "", name);
    const beneath = override?.standing;
    return standingCard(standing, control, [
      action(override ? "Change override" : "Override", () => actions.override(standing, control, override)),
      beneath && action("Change standing override", () => actions.override(standing, control, beneath)),
      override?.until && action(beneath ? "Remove temporary override" : "Remove override", () => actions.removeTemporaryOverride(name)),
      override && (beneath || !override.until) && action(beneath ? "Remove both overrides" : "Remove override", () => actions.removeOverrides(name))
    ]);
  };
  const limits = (standings, controls) => {
    const more = () => {
      shown2 += STANDINGS;
      view.redraw();
    };
    const rank = (each) => Number(standings.length > STANDINGS && (each.exceeded || !!each.override));
    const page = [...standings].sort((one, other) => rank(other) - rank(one)).slice(0, shown2);
    return part(
      "section",
      "",
      element("h2", "Limits"),
      page.length > 0 ? part("ul", "standings", ...page.map((standing) => card(standing, controls.get(standing.name)))) : noLimits(key),
      standings.length > shown2 && part("div", "paging", button("Show more", more))
    );
  };
  const view = liveView(signal, {
    load: () => Promise.all([
      fitsInPath(key) ? read(keyPath(key), signal) : void 0,
      controlsByName(signal),
      readTraffic(key, signal),
      read("denials", signal, { key, limit: DENIALS })
    ]),
    draw: ([status, controls, traffic, { denials }]) => [
      status ? heading(key, status, actions, perform) : part("p", "notice", `A browser cannot send the key \u201C${key}\u201D in a path. Use curl for its limits and actions.`),
      status && limits(status.controls, controls),
      trafficSection(key, traffic),
      part(
        "section",
        "",
        part("div", "split", element("h2", "Latest denials"), link(pageLink("denials", { key }), "All its denials")),
        denials.length > 0 ? denialList(denials, controls) : part("p", "card muted", "None on record.")
      )
    ]
  });
  const perform = performer(outcome, view.reload);
  return [outcome, view.root];
}
function heading(key, { block }, actions, perform) {
  const isForGood = Boolean(block && (block.standing || !block.until));
  return part(
    "div",
    "card split subject",
    part(
      "div",
      "about",
      part(
        "div",
        "titled",
        element("h2", keyText(key)),
        block ? badge("Blocked", "bad") : badge("Not blocked", "good")
      ),
      block && element("p", blockInWords(block))
    ),
    part(
      "div",
      "actions",
      !isForGood && button("Block", () => perform(() => actions.block()), "primary"),
      block?.until && button("Lift temporary block", () => perform(() => actions.liftTemporary())),
      isForGood && button(block?.until ? "Lift both blocks" : "Lift block", () => perform(() => actions.lift()), "primary"),
      button("Reset", () => perform(() => actions.reset()), "danger"),
      button("Erase", () => perform(() => actions.erase()), "danger")
    )
  );
}
function noLimits(key) {
  const kind = key.slice(0, Math.max(0, key.indexOf(":")));
  const why = kind ? `No control that is in force counts this key of the kind \u201C${kind}\u201D. ` : "Controls count keys by their kind, such as card in card:81, and this key has none. ";
  return part("p", "card muted", why, link(pageLink("controls"), "See the controls"));
}

// src/live/chart.ts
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
var compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
var scientific = new Intl.NumberFormat("en", { notation: "scientific", maximumSignificantDigits: 2 });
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
  for (const name of ["pointerdown", "pointermove"])
    plot.addEventListener(name, (event) => pick(frame().time(event.clientX - plot.getBoundingClientRect().left)));
  plot.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && pick(void 0));
  plot.addEventListener("blur", () => pick(void 0));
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
  const [left, start, end] = [3.3 * rem, Number(points[0]?.start), Number(points.at(-1)?.end)];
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
  const shapes = point && box.width > box.left ? [shape("rect", { class: "picked", ...span(box, point), y: 0, height: bottom })] : [];
  if (points.length > 0 && box.width > box.left) {
    shapes.push(
      ...panel(box, "sum", 0, divide),
      ...panel(box, "count", divide + 0.7 * box.rem, bottom),
      ...timeAxis(box)
    );
  }
  byId("chart").replaceChildren(...shapes);
  const readout = point ? `${clockTime(Number(point.start))} \xB7 sum\xA0${grouped(point.sum)} \xB7 count\xA0${grouped(point.count)}` : points.length > 0 ? `each bar is ${duration(box.step).words}` : "";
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
      axisLabel(level)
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
function axisLabel(level) {
  const size = Math.abs(level);
  return (size === 0 || size >= 0.01 && size < 1e15 ? compact : scientific).format(level).replace("E", "e");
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

// src/live/selection.ts
var NO_CURRENCY = "none";
function asParameter(currency) {
  return currency === NO_CURRENCY ? "" : currency;
}
function named2(currency) {
  return currency === NO_CURRENCY ? "without a currency" : `in ${currency}`;
}
function selected() {
  const get = (name) => new URLSearchParams(location.search).get(name) ?? "";
  const currency = get("currency");
  return {
    window: get("window"),
    currency: currency === NO_CURRENCY ? currency : currency.toUpperCase(),
    key: get("key"),
    by: get("by") === "count" ? "count" : ""
  };
}
function linkTo(changes) {
  return liveLink({ ...selected(), ...changes });
}
function select(changes) {
  if (linkTo(changes) === linkTo({})) return;
  history.pushState(null, "", linkTo(changes));
  dispatchEvent(new PopStateEvent("popstate"));
}
function choice2(label, changes) {
  return { label, act: () => select(changes) };
}

// src/live/pickers.ts
var WINDOW_SECONDS = [10, 30, 60, 300, 900, 3600, 21600, 86400, 604800];
var MAX_CURRENCIES = 200;
function listenToPickers() {
  const key = byId("key");
  byId("pickers").addEventListener("submit", (event) => {
    event.preventDefault();
    select({ key: key.value });
  });
  key.addEventListener("input", () => key.value === "" && select({ key: "" }));
  for (const name of ["window", "currency", "by"]) {
    const picker = byId(name);
    picker.addEventListener("change", () => select({ [name]: picker.value, key: key.value }));
  }
}
function showSelection(selection) {
  byId("key").value = selection.key;
  byId("by").value = selection.by;
  for (const id of ["window", "currency"]) offer(id, offered(id), selection[id]);
}
function showChoices({ currencies, windowMillis, retentionMillis }) {
  const { window, currency } = selected();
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
    currency
  );
}
function offer(id, choices, value) {
  const picker = byId(id);
  const all = choices.some(([each]) => each === value) ? choices : [...choices, [value, value || "Default"]];
  if (JSON.stringify(all) !== JSON.stringify(offered(id))) {
    picker.replaceChildren(...all.map(([each, label]) => new Option(label, each)));
  }
  if (picker.value !== value) picker.value = value;
}
function offered(id) {
  return [...byId(id).options].map((option) => [option.value, option.text]);
}

// src/live/statistics.ts
async function read2(path, query2, signal) {
  return (await requestOnce("GET", path, { query: query2, signal })).body;
}

// src/live/top.ts
var listed2 = { window: "", currency: "", by: "", keys: [] };
function listedKeys() {
  return listed2.keys;
}
function clearTopKeys(selection) {
  const { window, currency, by } = selection;
  if (window === listed2.window && by === listed2.by && (currency === "" || currency === listed2.currency)) return;
  showTopKeys([], selection, "");
  setText(byId("top-scope"), "");
  showEmptiness("");
}
async function loadTopKeys(selection, shown2, all, signal) {
  const { window, by } = selection;
  const topIn = async (code) => (await read2("statistics/top", { window, currency: asParameter(code), by }, signal)).keys;
  const keys = await topIn(shown2);
  const others = all.map(codeOf).filter((code) => code !== shown2);
  showTopKeys(keys, selection, shown2);
  setText(byId("top-scope"), others.length > 0 || asParameter(shown2) ? named2(shown2) : "");
  if (keys.length > 0) return showEmptiness("");
  if (others.length === 0) return showEmptiness("No transaction in this window has a key.");
  const text = `No transaction ${named2(shown2)} has a key.`;
  for (const currency of others.slice(0, MAX_LINKS)) {
    if ((await topIn(currency)).length > 0)
      return showEmptiness(text, choice2(`Show top keys ${named2(currency)}`, { currency }));
  }
  showEmptiness(text);
}
function lockTopKeys(selection) {
  showTopKeys([], selection, "");
  setText(byId("top-scope"), "");
  showEmptiness("Keys are locked.");
}
function showEmptiness(text, action) {
  setText(byId("no-keys"), text);
  showAction(byId("other-keys"), action);
}
function showTopKeys(keys, { window, by, key }, currency) {
  listed2 = { window, currency, by, keys: keys.map((each) => each.key) };
  const size = (each) => Math.abs(Number(by === "count" ? each.count : each.sum));
  const largest = Math.max(...keys.map(size));
  const rows = arrange(byId("keys"), listed2.keys, newRow);
  for (const [position, each] of keys.entries()) {
    const link2 = rows[position]?.firstElementChild;
    link2.href = linkTo({ key: each.key, currency });
    link2.ariaCurrent = String(each.key === key);
    link2.style.setProperty("--share", `${100 * size(each) / largest || 0}%`);
    showFigure(link2.children[1], each.sum);
    setText(link2.children[2], `${grouped(each.count)}\u202F\xD7`);
  }
}
function newRow(key) {
  const link2 = element("a", keyText(key), element("b"), element("span"));
  onPlainClick(link2, () => {
    select({ key: key === selected().key ? "" : key, currency: listed2.currency });
    const total = byId("total");
    if (total.getBoundingClientRect().top < 0) {
      total.scrollIntoView();
      total.focus({ preventScroll: true });
    }
  });
  return element("li", link2);
}

// src/live/traffic.ts
var MAX_LINKS = 6;
async function readTraffic2({ window, key }, signal) {
  const currenciesOf = (key2) => read2("statistics/currencies", { window, key: key2 }, signal);
  const [all, own] = await Promise.all([currenciesOf(""), key ? currenciesOf(key) : void 0]);
  if (!own) return { all, selected: all.currencies, sums: /* @__PURE__ */ new Map() };
  if (own.currencies.length === 0) {
    for (const similarKey of spellings(key)) {
      if ((await currenciesOf(similarKey)).currencies.length > 0)
        return { all, selected: [], sums: /* @__PURE__ */ new Map(), similarKey };
    }
  }
  const codes = own.currencies.length > 1 ? own.currencies.slice(0, MAX_LINKS).map(codeOf) : [];
  const sums = codes.map(async (code) => {
    return [code, (await read2("statistics", { window, key, currency: asParameter(code) }, signal)).sum];
  });
  return { all, selected: own.currencies, sums: new Map(await Promise.all(sums)) };
}
function codeOf({ currency }) {
  return currency ?? NO_CURRENCY;
}
function busiest([first]) {
  return first && codeOf(first);
}
function isOutgrown(shown2, counts, isWatched) {
  const own = counts.find((each) => codeOf(each) === shown2);
  return !(isWatched && own) && Number(counts[0]?.count ?? 0) > 2 * Number(own?.count ?? 0);
}
function spellings(key) {
  const trimmed = key.trim();
  const listed3 = listedKeys().filter((each) => each.trim().toLowerCase() === trimmed.toLowerCase());
  const all = /* @__PURE__ */ new Set([trimmed, ...listed3, trimmed.toLowerCase(), trimmed.toUpperCase()]);
  return [...all].filter((each) => each !== key && each !== "" && (each.length <= key.length || listed3.includes(each)));
}

// src/live/currencies.ts
var counted2 = "";
function clearCurrencies({ window, key }) {
  if (counted2 !== `${window} ${key}`) showCurrencies({ selected: [], sums: /* @__PURE__ */ new Map() }, "");
  counted2 = `${window} ${key}`;
}
function showCurrencies({ selected: selected2, sums }, shown2) {
  const counts = new Map(selected2.slice(0, MAX_LINKS).map((each) => [codeOf(each), each.count]));
  const codes = counts.size === 1 && counts.has(shown2) ? [] : [...counts.keys()].sort();
  for (const [position, link2] of arrange(byId("currency-links"), codes, newLink).entries()) {
    const currency = codes[position] ?? "";
    const sum = sums.get(currency);
    link2.setAttribute("href", linkTo({ currency }));
    link2.ariaCurrent = String(currency === shown2);
    setText(link2.children[1], sum ? grouped(sum) : "");
    setText(link2.children[2], `${grouped(counts.get(currency) ?? "")}\u202F\xD7`);
  }
  const more = selected2.length - MAX_LINKS;
  setText(byId("more-currencies"), more > 0 ? `and ${more} more under Currency` : "");
}
function newLink(currency) {
  const name = currency === NO_CURRENCY ? "No currency" : currency;
  const link2 = element("a", element("b", name), element("b"), element("span"));
  onPlainClick(link2, () => select({ currency }));
  return link2;
}

// src/live/figures.ts
var MIN_COUNTS = [
  ["p50", 1],
  ["p90", 10],
  ["p95", 20],
  ["p99", 100]
];
function showFigures(figures) {
  for (const name of ["sum", "count"]) showFigure(byId(name), figures?.[name]);
  for (const name of ["avg", "max", "min"])
    showFigure(byId(name), figures?.count === "0" ? void 0 : figures?.[name]);
}
function showPercentiles(percentiles) {
  const count = Number(percentiles?.count ?? 0);
  for (const [name, minCount] of MIN_COUNTS) {
    showFigure(byId(name), count < minCount ? void 0 : percentiles?.[name]);
    if (count > 0 && count < minCount) byId(name).replaceChildren(element("span", `needs ${minCount} transactions`));
  }
}

// src/live/hint.ts
function explainEmptiness(key, shown2, period2, traffic, areKeysLocked) {
  const other = busiest(traffic.selected);
  if (other !== void 0) {
    const action = other === shown2 ? void 0 : choice2(`Show those ${named2(other)}`, { currency: other });
    showHint(`No transactions ${key && "for this key "}${named2(shown2)} in ${period2}.`, action);
  } else if (key) {
    const { similarKey } = traffic;
    const spaces = key === key.trim() ? "" : " This one begins or ends with a space.";
    showHint(
      `No transactions for this key in ${period2}. A key must match exactly, in letter case and spaces too.${spaces}`,
      similarKey ? choice2(`Show \u201C${similarKey}\u201D`, { key: similarKey }) : choice2("Show all keys", { key: "" })
    );
  } else {
    showHint(`No transactions in ${period2}. Record one, and it shows here:`, void 0, sampleCommand(areKeysLocked));
  }
}
function hideHint() {
  showHint("");
}
function showHint(text, action, command = "") {
  showIf(byId("hint"), text !== "");
  setText(byId("hint-text"), text);
  showAction(byId("hint-action"), action);
  showIf(byId("hint-command"), command !== "");
  setText(byId("hint-command"), command);
}
function sampleCommand(areKeysLocked) {
  const url = new URL("transactions", location.href).href.replaceAll("'", "%27");
  const authorization = token() ? ' -H "Authorization: Bearer $WRITE_TOKEN"' : "";
  const body = JSON.stringify({ amount: 12.3, currency: "EUR", keys: areKeysLocked ? void 0 : ["card:81"] });
  return `curl '${url}'${authorization} -H 'Content-Type: application/json' -d '${body}'`;
}

// src/live/view.ts
var REST_PER_WAIT = 20;
var PATIENCE_MILLIS = 5e3;
function clear(selection) {
  showFigures(void 0);
  showPercentiles(void 0);
  showHistory([]);
  clearCurrencies(selection);
  clearTopKeys(selection);
  hideHint();
  for (const id of ["scope-period", "scope-key", "spread-scope"]) setText(byId(id), "");
  for (const panel2 of ["total", "history", "spread", "top"]) showFailure(panel2, "");
  const keyPage = byId("key-page");
  keyPage.href = pageLink("key", { key: selection.key });
  showIf(keyPage, selection.key !== "");
}
async function show(selection, signal, hangUp, onEvent) {
  const { window, key } = selection;
  let traffic = await readTraffic2(selection, signal);
  showChoices(traffic.all);
  const shown2 = selection.currency || busiest(traffic.selected) || busiest(traffic.all.currencies) || NO_CURRENCY;
  const currency = asParameter(shown2);
  const period2 = `the last ${duration(Number(traffic.all.windowMillis)).words}`;
  let areKeysLocked = false;
  const refreshers = [
    refresher("total", 0, async (signal2) => {
      traffic = await readTraffic2(selection, signal2);
      showChoices(traffic.all);
    }),
    refresher(
      "history",
      0,
      async (signal2) => showHistory((await read2("statistics/history", { window, currency, key }, signal2)).points)
    ),
    refresher(
      "spread",
      0,
      async (signal2) => showPercentiles(await read2("statistics/percentiles", { window, currency }, signal2))
    ),
    refresher("top", REST_PER_WAIT, async (signal2) => {
      if (areKeysLocked) return;
      await loadTopKeys(selection, shown2, traffic.all.currencies, signal2).catch((failure) => {
        if (!isProtected(failure)) throw failure;
        areKeysLocked = true;
        lockTopKeys(selection);
        announce("live", HOW_TO_UNLOCK);
      });
    })
  ];
  if (key) byId("scope-key").replaceChildren(", for ", keyText(key));
  for await (const figures of follow("statistics/stream", { query: { window, currency, key }, signal })) {
    onEvent();
    if (!selection.currency && isOutgrown(shown2, traffic.selected, key !== "")) return true;
    announce("live", areKeysLocked ? HOW_TO_UNLOCK : "");
    showFigures(figures);
    showCurrencies(traffic, shown2);
    const scope = currency || traffic.all.currencies.some((each) => each.currency) ? ` ${named2(shown2)}` : "";
    setText(byId("scope-period"), `${scope} over ${period2}`.trim());
    setText(byId("spread-scope"), `all keys${scope}, within 1%`);
    if (figures.count === "0") explainEmptiness(key, shown2, period2, traffic, areKeysLocked);
    else hideHint();
    for (const refresh of refreshers) refresh(signal, hangUp);
  }
  return false;
}
function refresher(panel2, restPerWait, load) {
  let notBefore = 0;
  return async (signal, hangUp) => {
    const start = performance.now();
    if (start < notBefore) return;
    notBefore = Number.POSITIVE_INFINITY;
    try {
      await load(AbortSignal.any([signal, AbortSignal.timeout(PATIENCE_MILLIS)]));
      showFailure(panel2, "");
    } catch (failure) {
      if (needsToken(failure)) hangUp(failure);
      else if (!signal.aborted) showFailure(panel2, `This is not up to date. ${explain(failure)} Trying again.`);
    }
    notBefore = start + Math.min(1e4, restPerWait * (performance.now() - start));
  };
}
function showFailure(panel2, text) {
  byId(panel2).classList.toggle("stale", text !== "");
  setText(byId(`${panel2}-failure`), text);
}

// src/live/index.ts
var SILENCE_MILLIS = 5e3;
var RETRY_MILLIS2 = 1e3;
function listenToLivePage() {
  listenToPickers();
  listenToChart();
}
function showLive(visit2) {
  showSelection(selected());
  let inView = new AbortController();
  const followVisibility = () => {
    inView.abort();
    inView = new AbortController();
    if (!document.hidden) stayConnected(AbortSignal.any([visit2, inView.signal]));
  };
  document.addEventListener("visibilitychange", followVisibility, { signal: visit2 });
  followVisibility();
}
async function stayConnected(signal) {
  let lastEvent;
  const startOver = () => {
    lastEvent = void 0;
    clear(selected());
    announce("connecting");
  };
  startOver();
  while (!signal.aborted) {
    const outcome = await connect(signal, () => {
      lastEvent = Date.now();
    });
    if (signal.aborted) return;
    if (outcome === true) startOver();
    else if (needsToken(outcome)) {
      announce("locked");
      await askForToken(outcome, signal, false);
    } else {
      report(outcome, lastEvent);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLIS2 * (1 + Math.random())));
    }
  }
}
async function connect(signal, onEvent) {
  const connection = new AbortController();
  const hangUp = (reason2) => connection.abort(reason2);
  let silence = setTimeout(hangUp, SILENCE_MILLIS);
  const outcome = await show(selected(), AbortSignal.any([signal, connection.signal]), hangUp, () => {
    onEvent();
    clearTimeout(silence);
    silence = setTimeout(hangUp, SILENCE_MILLIS);
  }).catch((failure) => connection.signal.reason ?? failure);
  clearTimeout(silence);
  hangUp();
  return outcome;
}
function report(failure, lastEvent) {
  if (isProtected(failure)) {
    announce("protected", HOW_TO_UNLOCK, choice2("Show the totals", { key: "" }));
  } else if (failure instanceof Refusal && (failure.code === "VALIDATION_ERROR" || failure.code === "WINDOW_TOO_LONG")) {
    const text = `The server refuses this view: ${failure.message.replace("/", "")}. Trying again.`;
    announce("refused", text, choice2("Start over", { window: "", currency: "", key: "", by: "" }));
  } else {
    const age = lastEvent ? ` These figures are from ${clockTime(lastEvent)}.` : "";
    announce("disconnected", `${explain(failure)} Trying again.${age}`);
  }
}

// src/main.ts
var LIVE = { title: "Live transactions", show: (_root, _parameters, signal) => showLive(signal) };
var PAGES = /* @__PURE__ */ new Map([
  ["controls", { title: "Controls", show: showControls }],
  ["denials", { title: "Denials", show: showDenials }],
  ["key", { title: "Key", show: showKey }]
]);
var visit = new AbortController();
var shown;
function showPage() {
  const { name, parameters } = currentRoute();
  const [page, root] = [PAGES.get(name) ?? LIVE, byId("page")];
  const movesFocus = shown !== void 0 && (page !== LIVE || shown !== LIVE);
  shown = page;
  visit.abort();
  visit = new AbortController();
  root.replaceChildren();
  root.hidden = page === LIVE;
  for (const id of ["live", "pickers"]) byId(id).hidden = page !== LIVE;
  document.title = `${page.title} \xB7 realtime-statistic`;
  setText(byId("title"), page.title);
  for (const link2 of byId("pages").querySelectorAll("a"))
    link2.ariaCurrent = link2.hash === `#/${page === LIVE ? "" : name}` ? "page" : null;
  if (movesFocus) {
    byId("title").focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  announce(page === LIVE ? "connecting" : "idle");
  page.show(root, parameters, visit.signal);
}
listenToPrompt();
listenToLivePage();
addEventListener("popstate", showPage);
byId("change-token").addEventListener("click", async () => {
  if (await askForToken(void 0, visit.signal, true)) showPage();
});
showPage();
