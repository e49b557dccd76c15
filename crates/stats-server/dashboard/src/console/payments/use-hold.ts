// A live list grows at its top, which would move a row from under whoever is reading or aiming at it.
import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

const AIMING_MILLIS = 3_000;

/** Whether text in the list is selected, the keyboard is in it, or the pointer has just moved over it. */
export function useHold(list: RefObject<HTMLElement | null>): boolean {
  const [isInUse, setInUse] = useState(false);
  useLayoutEffect(() => {
    const listening = new AbortController();
    let aiming: number | undefined;
    const check = (): void => {
      const [own, selection] = [list.current, getSelection()];
      const isSelected = own && selection?.isCollapsed === false && selection.containsNode(own, true);
      setInUse(Boolean(aiming || isSelected || own?.querySelector(":focus-visible")));
    };
    const aim = ({ target }: Event): void => {
      clearTimeout(aiming);
      const isOver = target instanceof Node && list.current?.contains(target);
      aiming = isOver ? setTimeout(aim, AIMING_MILLIS, {}) : undefined;
      check();
    };
    for (const type of ["selectionchange", "focusin", "focusout"]) document.addEventListener(type, check, listening);
    document.addEventListener("pointermove", aim, listening);
    return () => listening.abort();
  }, []);
  return isInUse;
}
