import "./layout.css";
import { type KeyboardEvent, type PointerEvent, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { useStore } from "../state/store.js";
import { stored } from "../state/stored.js";
import { useText } from "../text/index.js";

interface SplitProps {
  /** Under this name the size is remembered. */
  name: string;
  direction?: "row" | "column";
  /** The first pane's share, from 0 to 1. */
  initial: number;
  /** A row that is narrower than this many pixels becomes a column. */
  stackBelow?: number;
  /** Without a second pane, the first takes all the room and keeps its state. */
  children: [ReactNode, ReactNode];
}

const [LEAST, MOST, STEP] = [0.1, 0.9, 0.02];
const STEPS: Record<string, number> = { ArrowLeft: -STEP, ArrowUp: -STEP, ArrowRight: STEP, ArrowDown: STEP };

/** Two panes with a divider that the mouse or the arrow keys move. */
export function Split({ name, direction = "row", initial, stackBelow = 560, children }: SplitProps): ReactNode {
  const { common } = useText();
  const frame = useRef<HTMLDivElement>(null);
  const [isNarrow, setNarrow] = useState(false);
  useLayoutEffect(() => {
    const measure = (): void => setNarrow((frame.current?.clientWidth ?? 0) < stackBelow);
    const observer = new ResizeObserver(measure);
    if (frame.current) observer.observe(frame.current);
    measure();
    return () => observer.disconnect();
  }, [stackBelow]);
  const isRow = direction === "row" && !isNarrow;
  const size = stored(`mcpwb:split:${name}:${isRow ? "row" : "column"}`, (value) =>
    typeof value === "number" ? clamp(value) : initial,
  );
  const share = useStore(size);
  const drag = ({ currentTarget, pointerId, clientX, clientY }: PointerEvent): void => {
    const box = frame.current?.getBoundingClientRect();
    if (!box || !currentTarget.hasPointerCapture(pointerId)) return;
    size.set(clamp(isRow ? (clientX - box.left) / box.width : (clientY - box.top) / box.height));
  };
  const nudge = ({ key }: KeyboardEvent): void => size.set(clamp(share + (STEPS[key] ?? 0)));
  const [first, second] = children;
  return (
    <div ref={frame} className="split" data-direction={isRow ? "row" : "column"}>
      <div className="pane" style={{ flex: second ? share : 1 }}>
        {first}
      </div>
      {second && (
        <>
          <hr
            className="divider"
            tabIndex={0}
            aria-label={common.resize}
            aria-orientation={isRow ? "vertical" : "horizontal"}
            aria-valuenow={Math.round(share * 100)}
            onPointerDown={(event) => {
              event.preventDefault();
              event.currentTarget.setPointerCapture(event.pointerId);
            }}
            onPointerMove={drag}
            onKeyDown={nudge}
          />
          <div className="pane" style={{ flex: 1 - share }}>
            {second}
          </div>
        </>
      )}
    </div>
  );
}

function clamp(share: number): number {
  return Math.min(MOST, Math.max(LEAST, share));
}
