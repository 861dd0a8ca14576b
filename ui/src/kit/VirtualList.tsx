import "./layout.css";
import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, type ReactNode, useEffect, useId, useLayoutEffect, useRef } from "react";

interface VirtualListProps {
  label: string;
  /** For a text box that controls the list through `aria-activedescendant`. A row's id is `${id}-${index}`. */
  id?: string;
  count: number;
  rowHeight: number;
  /** An index, or -1. */
  selected: number;
  /** By a click or the arrow keys. */
  onSelect(index: number): void;
  /** By a click or Enter. */
  onOpen?(index: number, how: "click" | "key"): void;
  /** While it is scrolled to its end, it stays there as rows are added. */
  followsEnd?: boolean;
  children(index: number): ReactNode;
}

/** A list of any length that renders only the visible rows. It is one tab stop, and rows contain no controls. */
export function VirtualList(props: VirtualListProps): ReactNode {
  const ownId = useId();
  const { label, id = ownId, count, rowHeight, selected, onSelect, onOpen, followsEnd, children } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const isAtEnd = useRef(true);
  const rows = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 10,
  });
  useEffect(() => {
    if (selected >= 0) rows.scrollToIndex(selected);
  }, [rows, selected]);
  useLayoutEffect(() => {
    if (followsEnd && isAtEnd.current) scroller.current?.scrollTo(0, count * rowHeight);
  }, [followsEnd, count, rowHeight]);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "Enter" && selected >= 0) onOpen?.(selected, "key");
    const next = indexAfter(event.key, selected, count);
    if (next === undefined) return;
    event.preventDefault();
    onSelect(next);
  };
  const drawn = rows.getVirtualItems();
  return (
    <div
      ref={scroller}
      id={id}
      className="list"
      role="listbox"
      tabIndex={0}
      aria-label={label}
      aria-activedescendant={drawn.some(({ index }) => index === selected) ? `${id}-${selected}` : undefined}
      onKeyDown={onKeyDown}
      onScroll={({ currentTarget: { scrollTop, clientHeight, scrollHeight } }) => {
        isAtEnd.current = scrollHeight - scrollTop - clientHeight < rowHeight;
      }}
    >
      <div className="list-rows" style={{ height: rows.getTotalSize() }}>
        {drawn.map(({ index, start }) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list has the focus and the keys
          <div
            key={index}
            id={`${id}-${index}`}
            className="list-row"
            role="option"
            aria-selected={index === selected}
            aria-posinset={index + 1}
            aria-setsize={count}
            style={{ height: rowHeight, translate: `0 ${start}px` }}
            onClick={() => {
              onSelect(index);
              onOpen?.(index, "click");
            }}
          >
            {children(index)}
          </div>
        ))}
      </div>
    </div>
  );
}

const PAGE = 10;
const MOVES: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: PAGE,
  PageUp: -PAGE,
  End: Number.POSITIVE_INFINITY,
  Home: Number.NEGATIVE_INFINITY,
};

/** Where a key moves the selection of a list, if it does. */
export function indexAfter(key: string, selected: number, count: number): number | undefined {
  const move = MOVES[key];
  return move === undefined || count === 0 ? undefined : Math.max(0, Math.min(count - 1, selected + move));
}
