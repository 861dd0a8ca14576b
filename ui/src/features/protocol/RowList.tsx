import {
  AppWindow,
  ArrowDownLeft,
  ArrowUpRight,
  KeyRound,
  type LucideIcon,
  Play,
  Power,
  Repeat2,
  SquareTerminal,
  Stethoscope,
} from "lucide-react";
import { type CSSProperties, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { visible } from "../../../../src/base/text/escape.js";
import { isProblemRow, type RowKind, type RowSummary } from "../../../../src/faces/web/traffic/summary.js";
import { TONE_ICONS } from "../../kit/notices.js";
import { VirtualList } from "../../kit/VirtualList.js";
import { useText } from "../../text/index.js";
import { type Bar, barsOf } from "./waterfall.js";
import { formatBytes, formatClock, formatTime, statusOf, titleOf, toneOf } from "./wording.js";

const ROW_HEIGHT = 22;

const ICONS: Partial<Record<RowKind, LucideIcon>> = {
  open: Play,
  exit: Power,
  stderr: SquareTerminal,
  oauth: KeyRound,
  finding: Stethoscope,
  view: AppWindow,
};

interface RowListProps {
  rows: RowSummary[];
  startedAt: number;
  showsConnections: boolean;
  selectedId: number | undefined;
  onSelect(id: number): void;
  onEnter(): void;
}

export function RowList({ rows, startedAt, showsConnections, selectedId, onSelect, onEnter }: RowListProps): ReactNode {
  const { protocol } = useText();
  const frame = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  const [fitting, setFitting] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setFitting(Math.ceil((frame.current?.clientHeight ?? 0) / ROW_HEIGHT)));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);
  // The axis is that of the rows in view, so that it stays readable however long the log is.
  const first = Math.max(0, Math.min(top, rows.length - fitting + 1));
  const bars = barsOf(rows.slice(first, first + fitting));
  const { columns } = protocol;
  return (
    <div
      ref={frame}
      className="pane log-table"
      data-connections={showsConnections || undefined}
      onScrollCapture={({ target }) => setTop(Math.floor((target as HTMLElement).scrollTop / ROW_HEIGHT))}
    >
      <div className="log-row log-head" aria-hidden>
        <span className="log-clock">{columns.time}</span>
        <span className="log-message">{columns.message}</span>
        <span className="log-status">{columns.status}</span>
        <span className="log-size">{columns.size}</span>
        <span className="log-duration">{columns.duration}</span>
        <span className="log-waterfall" title={protocol.waterfallHelp}>
          {columns.waterfall}
        </span>
      </div>
      <VirtualList
        label={protocol.rows}
        count={rows.length}
        rowHeight={ROW_HEIGHT}
        selected={selectedId === undefined ? -1 : rows.findLastIndex(({ id }) => id === selectedId)}
        onSelect={(index) => rows[index] && onSelect(rows[index].id)}
        onOpen={(_, how) => how === "key" && onEnter()}
        followsEnd
      >
        {(index) => rows[index] && <Line row={rows[index]} startedAt={startedAt} bar={bars.get(rows[index].id)} />}
      </VirtualList>
    </div>
  );
}

function Line({ row, startedAt, bar }: { row: RowSummary; startedAt: number; bar?: Bar }): ReactNode {
  const text = useText();
  const { kind, status, subject = "", level, bytes, durationMs } = row;
  const LevelIcon = level && TONE_ICONS[level];
  const tone = toneOf(row);
  const problemTone = level === "error" || tone === "error" ? "error" : "warning";
  return (
    <div className="log-row" data-kind={kind} data-problem={isProblemRow(row) ? problemTone : undefined}>
      <span className="log-clock">{formatClock(startedAt + row.at)}</span>
      <span className="log-message">
        <span className="log-connection" title={text.protocol.connection(row.connection)}>
          #{row.connection}
        </span>
        <RowIcon row={row} />
        <span className="ellipsis">
          <span className="log-name">{titleOf(row, text)}</span> {visible(subject)}
        </span>
        {row.isResent && <Repeat2 role="img" aria-label={text.protocol.resent} />}
        {LevelIcon && (
          <LevelIcon className="toned" data-tone={level} role="img" aria-label={text.common.levels[level]} />
        )}
      </span>
      <span className="log-status toned ellipsis" data-tone={tone}>
        {statusOf(row, text)}
      </span>
      <span className="log-size">{bytes !== undefined && formatBytes(bytes)}</span>
      <span className="log-duration">{durationMs !== undefined && formatTime(durationMs)}</span>
      <span className="log-waterfall">
        {bar && (
          <i
            data-tone={tone}
            data-status={status}
            style={{ "--start": bar.start, "--length": bar.length } as CSSProperties}
          />
        )}
      </span>
    </div>
  );
}

export function RowIcon({ row: { kind, from } }: { row: RowSummary }): ReactNode {
  const { protocol } = useText();
  const Icon = ICONS[kind];
  if (Icon || !from) return Icon && <Icon />;
  const Arrow = from === "client" ? ArrowUpRight : ArrowDownLeft;
  return <Arrow data-from={from} role="img" aria-label={protocol.from[from]} />;
}
