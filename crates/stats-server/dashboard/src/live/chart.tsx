// Volume above count, as bars on one time axis. Floats only place the bars: the readout is exact.
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Point } from "../../client";
import type { Exact } from "../api";
import { clockTime, day, duration, grouped } from "../format";
import { cardClass, PanelFailure } from "./panel";
import { levelLabel, roundUp, timeLabels } from "./scales";
import * as state from "./state";

interface Frame {
  points: Exact<Point>[];
  rem: number;
  left: number;
  width: number;
  height: number;
  start: number;
  end: number;
  step: number;
  x(time: number): number;
  time(x: number): number;
}

export function Chart(): VNode {
  const plot = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  const [picked, pick] = useState<number | undefined>(undefined);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setSize(entry.contentRect));
    if (plot.current) observer.observe(plot.current);
    return () => observer.disconnect();
  }, []);
  const box = frame(state.points.value, size);
  const { points } = box;
  const index = points.findIndex((own) => picked && Number(own.start) <= picked && picked < Number(own.end));
  const text = readout(box, points[index]);
  const point = (event: PointerEvent): void =>
    pick(box.time(event.clientX - (plot.current?.getBoundingClientRect().left ?? 0)));
  const move = (event: KeyboardEvent): void => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const next = by && points[(index < 0 ? points.length : index) + by];
    if (next) pick(Number(next.start));
  };
  return (
    <section id="history" class={cardClass("history")}>
      <div class="heading">
        <h2>Volume and count</h2>
        <output id="readout" aria-live="off">
          {text}
        </output>
      </div>
      <PanelFailure panel="history" />
      <div
        id="plot"
        ref={plot}
        role="slider"
        tabIndex={0}
        aria-label="Step of the chart"
        aria-valuemin={0}
        aria-valuemax={points.length}
        aria-valuenow={index + 1}
        aria-valuetext={text}
        onPointerDown={point}
        onPointerMove={point}
        // A finger leaves as soon as it lifts, and its pick has to stay to be read.
        onPointerLeave={(event) => event.pointerType === "mouse" && pick(undefined)}
        onBlur={() => pick(undefined)}
        onKeyDown={move}
      >
        <svg id="chart" aria-hidden="true">
          {points.length > 0 && box.width > box.left && <Drawing box={box} picked={points[index]} />}
        </svg>
      </div>
    </section>
  );
}

function frame(points: Exact<Point>[], { width, height }: { width: number; height: number }): Frame {
  const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  const [left, start, end] = [3.3 * rem, Number(points[0]?.start), Number(points.at(-1)?.end)];
  const step = Math.max(...points.map((point) => Number(point.end) - Number(point.start)));
  const scale = (width - left) / (end - start);
  const [x, time] = [(at: number) => left + (at - start) * scale, (at: number) => start + (at - left) / scale];
  return { points, rem, left, width, height, start, end, step, x, time };
}

function readout(box: Frame, point: Exact<Point> | undefined): string {
  if (!point) return box.points.length > 0 ? `each bar is ${duration(box.step).words}` : "";
  const time = new Date(Number(point.start));
  const date = day(new Date(box.start)) === day(new Date(box.end)) ? "" : `${day(time)}, `;
  return `${date}${clockTime(time)} · sum\u00a0${grouped(point.sum)} · count\u00a0${grouped(point.count)}`;
}

function Drawing({ box, picked }: { box: Frame; picked: Exact<Point> | undefined }): VNode {
  const bottom = box.height - 1.4 * box.rem;
  const last = box.time(box.width - 1.5 * box.rem);
  const labels = timeLabels(box.start, last, box.time(box.left + 5.5 * box.rem) - box.start);
  return (
    <>
      {picked && <rect class="picked" {...span(box, picked)} y={0} height={bottom} />}
      <Bars box={box} figure="sum" top={0} bottom={0.6 * bottom} />
      <Bars box={box} figure="count" top={0.6 * bottom + 0.7 * box.rem} bottom={bottom} />
      {labels.map(([time, label]) => (
        <text key={time} class="time" x={box.x(time)} y={box.height - 0.2 * box.rem} text-anchor="middle">
          {label}
        </text>
      ))}
    </>
  );
}

function Bars(props: { box: Frame; figure: "sum" | "count"; top: number; bottom: number }): VNode {
  const { box, figure, top, bottom } = props;
  const values = box.points.map((point) => Number(point[figure]));
  const low = -roundUp(-Math.min(0, ...values));
  const high = roundUp(Math.max(0, ...values)) || (low < 0 ? 0 : 1);
  const y = (value: number): number => bottom - ((value - low) / (high - low)) * (bottom - top - 1.3 * box.rem);
  const kind = figure === "sum" ? "volume" : "count";
  // A label that would run into that of zero is left out.
  const levels = [low, high, ...(figure === "sum" && low === 0 ? [high / 2] : [])].filter(
    (level) => Math.abs(y(level) - y(0)) > box.rem,
  );
  const bar = (point: Exact<Point>, value: number): VNode => {
    const isAtEdge = point === box.points[0] || point === box.points.at(-1);
    const isPartial = isAtEdge && Number(point.end) - Number(point.start) < box.step;
    const style = `${value < 0 ? "negative" : kind}${isPartial ? " partial" : ""}`;
    const height = Math.max(Math.abs(y(value) - y(0)), value === 0 ? 0 : 1);
    return <rect class={style} {...span(box, point)} y={value < 0 ? y(0) : y(0) - height} height={height} rx={1.5} />;
  };
  return (
    <>
      <text class={kind} x={box.left} y={top + 0.8 * box.rem}>
        {figure === "sum" ? "Volume" : "Count"}
      </text>
      {[0, ...levels].map((level) => (
        <g key={level}>
          <line x1={box.left} x2={box.width} y1={y(level)} y2={y(level)} />
          <text x={box.left - 0.5 * box.rem} y={y(level)} text-anchor="end" dominant-baseline="middle">
            {levelLabel(level)}
          </text>
        </g>
      ))}
      {box.points.map((point, index) => bar(point, values[index] ?? 0))}
    </>
  );
}

function span(box: Frame, point: Exact<Point>): { x: number; width: number } {
  const x = box.x(Number(point.start));
  return { x, width: 0.8 * (box.x(Number(point.end)) - x) };
}
