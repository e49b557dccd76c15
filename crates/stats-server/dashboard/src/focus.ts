// Keeps the keyboard's place while the page changes.
import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** Without this, the focus falls to the body when its element moves or goes, and a keyboard user starts from the top. */
export function keepFocus(): void {
  let path: HTMLElement[] = [];
  addEventListener("focusin", (event) => {
    path = event.composedPath().filter((each) => each instanceof HTMLElement);
  });
  new MutationObserver((changes) => {
    const hasLeft = changes.some(({ removedNodes }) => path.some((each) => [...removedNodes].includes(each)));
    if (!hasLeft || document.activeElement !== document.body) return;
    const heir = path.find((each, depth) => each.isConnected && (depth === 0 || each.hasAttribute("tabindex")));
    heir?.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}

/** For a `dialog` that is open for as long as it is drawn. Closing it gives the focus back. */
export function useOpenDialog(isModal: boolean): RefObject<HTMLDialogElement | null> {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const own = dialog.current;
    if (isModal) own?.showModal();
    else own?.show();
    return () => own?.close();
  }, [isModal]);
  return dialog;
}
