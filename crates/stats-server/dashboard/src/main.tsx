// The shell: shows the page that the URL names, and whether it is live.
import { type FunctionComponent, render, type VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { connection, LABELS } from "./connection";
import { ChangesPage } from "./console/changes/page";
import { ControlsPage } from "./console/controls/list";
import { ControlPage } from "./console/controls/page";
import { ConsoleFrame } from "./console/frame";
import { KeyPage } from "./console/key/page";
import { PaymentsPage } from "./console/payments/page";
import { keepFocus } from "./focus";
import { LivePage } from "./live/page";
import { Pickers } from "./live/pickers";
import { ActionButton } from "./parts";
import { route } from "./routes";
import { caller, token, tokenRequest } from "./session";
import { TokenPrompt } from "./token-prompt";

interface Page {
  title: string;
  tab: string;
  Content: FunctionComponent;
}

const TABS = { "": "Live", controls: "Controls", payments: "Payments", changes: "Changes", key: "Key" };
const LIVE: Page = { title: "Live transactions", tab: "", Content: LivePage };
const PAYMENTS: Page = { title: "Payments", tab: "payments", Content: PaymentsPage };
const PAGES = new Map<string, Page>([
  ["controls", { title: "Controls", tab: "controls", Content: ControlsPage }],
  ["control", { title: "Control", tab: "controls", Content: ControlPage }],
  ["payments", PAYMENTS],
  ["denials", PAYMENTS],
  ["changes", { title: "Changes", tab: "changes", Content: ChangesPage }],
  ["key", { title: "Key", tab: "key", Content: KeyPage }],
]);

function Shell(): VNode {
  const page = PAGES.get(route.value.name) ?? LIVE;
  const [heading, shown] = [useRef<HTMLHeadingElement>(null), useRef(page)];
  useLayoutEffect(() => {
    document.title = `${page.title} · realtime-statistic`;
    if (shown.current === page) return;
    shown.current = page;
    heading.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [page]);
  return (
    <>
      <Header current={page.tab} />
      <main tabIndex={-1}>
        <div id="title-bar">
          <h1 id="title" tabIndex={-1} ref={heading}>
            {page.title}
          </h1>
          <Status />
          {page === LIVE && <Pickers />}
        </div>
        <Notice />
        {page === LIVE ? (
          <LivePage />
        ) : (
          <ConsoleFrame>
            <page.Content />
          </ConsoleFrame>
        )}
      </main>
      <footer>
        <a href="docs/">API documentation</a>
      </footer>
    </>
  );
}

function Header({ current }: { current: string }): VNode {
  const changeToken = (): void => {
    tokenRequest.value = "Enter the token to use from now on.";
  };
  return (
    <header>
      <p id="brand">
        <img src="dashboard/icon.svg" alt="" />
        realtime-statistic
      </p>
      <nav id="pages" aria-label="Pages">
        {Object.entries(TABS).map(([name, label]) => (
          <a key={name} href={`#/${name}`} aria-current={name === current ? "page" : undefined}>
            {label}
          </a>
        ))}
      </nav>
      {token.value && (
        <p id="session">
          {caller.value && <span>{`${caller.value.actor} (${caller.value.role})`}</span>}
          <button id="change-token" type="button" onClick={changeToken}>
            Change token
          </button>
        </p>
      )}
    </header>
  );
}

function Status(): VNode {
  const { state } = connection.value;
  useLayoutEffect(() => {
    document.body.dataset.state = state;
  }, [state]);
  return (
    <p id="status" role="status">
      {LABELS[state]}
    </p>
  );
}

function Notice(): VNode {
  const { state, text = "", action } = connection.value;
  const isLocked = state === "locked";
  return (
    <>
      <div id="notice" class="notice" hidden={isLocked || !text}>
        <p role="alert">{isLocked ? "" : text}</p>
        <ActionButton action={action} />
      </div>
      {tokenRequest.value ? (
        <TokenPrompt key="above" reason={tokenRequest.value} isModal />
      ) : (
        isLocked && <TokenPrompt key="within" reason={text} isModal={false} />
      )}
    </>
  );
}

keepFocus();
document.body.replaceChildren();
render(<Shell />, document.body);
