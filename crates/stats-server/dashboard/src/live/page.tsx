// The statistics of one window, currency and key.
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { revision } from "../session";
import { Chart } from "./chart";
import { Figures, Spread } from "./figures";
import { Hint } from "./hint";
import { linkTo, selected } from "./selection";
import { stayConnected } from "./stream";
import { TopKeys } from "./top";

export function LivePage(): VNode {
  useLayoutEffect(() => {
    let inView = new AbortController();
    // A browser allows six connections to one server, which hidden tabs would use up.
    const followVisibility = (): void => {
      inView.abort();
      inView = new AbortController();
      if (!document.hidden) stayConnected(selected(), inView.signal);
    };
    document.addEventListener("visibilitychange", followVisibility);
    followVisibility();
    return () => {
      document.removeEventListener("visibilitychange", followVisibility);
      inView.abort();
    };
  }, [linkTo({}), revision.value]);
  return (
    <div id="live">
      <Hint />
      <Figures />
      <Chart />
      <Spread />
      <TopKeys />
    </div>
  );
}
