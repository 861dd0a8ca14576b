import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { messageOf } from "../../../../../src/base/report/problem.js";
import { visible } from "../../../../../src/base/text/escape.js";
import { indexAfter, VirtualList } from "../../../kit/VirtualList.js";
import { useText } from "../../../text/index.js";
import type { Suggestions } from "./context.js";
import { TextInput, type TextProps } from "./controls.js";

const PAUSE_MS = 120;
const [ROW_HEIGHT, MOST_ROWS] = [24, 7];

interface SuggestingProps extends TextProps {
  suggest(typed: string): Promise<Suggestions>;
}

/** A text field that offers the server's completions while it has the focus. */
export function SuggestingInput({ suggest, ...input }: SuggestingProps): ReactNode {
  const { form } = useText().explore;
  const { id, text, onText } = input;
  const [isOpen, setOpen] = useState(false);
  const [selected, setSelected] = useState(-1);
  const [answer, setAnswer] = useState<Partial<Suggestions> & { failure?: string }>({});
  const latest = useRef(suggest);
  latest.current = suggest;
  useEffect(() => {
    if (!isOpen) return;
    let isStale = false;
    const show = (next: typeof answer): void => {
      if (isStale) return;
      setAnswer(next);
      setSelected(-1);
    };
    const timer = setTimeout(
      () => latest.current(text).then(show, (error: unknown) => show({ failure: messageOf(error) })),
      PAUSE_MS,
    );
    return () => {
      isStale = true;
      clearTimeout(timer);
    };
  }, [isOpen, text]);

  const values = isOpen ? (answer.values ?? []).filter((value) => value !== text) : [];
  const close = (): void => {
    setOpen(false);
    setSelected(-1);
    setAnswer(({ failure }) => ({ failure }));
  };
  const take = (index: number): void => {
    onText(values[index] ?? text);
    close();
  };
  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    const next = event.key.startsWith("Arrow") ? indexAfter(event.key, selected, values.length) : undefined;
    const isTaken = event.key === "Enter" && values[selected] !== undefined;
    if (next !== undefined || isTaken) event.preventDefault();
    if (next !== undefined) setSelected(next);
    else if (isTaken) take(selected);
    else if (event.key === "Escape" || event.key === "Enter" || event.key === "Tab") close();
    else if (event.key === "ArrowDown") setOpen(true);
  };
  // An input would drop the line breaks of a value that came from elsewhere.
  if (text.includes("\n")) return <TextInput {...input} />;
  const { text: _text, onText: _onText, ...control } = input;
  return (
    <div className="suggesting">
      <input
        {...control}
        role="combobox"
        aria-autocomplete="list"
        aria-expanded={values.length > 0}
        aria-controls={`${id}-list`}
        aria-activedescendant={values[selected] === undefined ? undefined : `${id}-list-${selected}`}
        autoComplete="off"
        spellCheck={false}
        value={text}
        onChange={({ target }) => {
          onText(target.value);
          setOpen(true);
        }}
        onFocus={() => setOpen(true)}
        onBlur={close}
        onKeyDown={onKeyDown}
      />
      {values.length > 0 && (
        // biome-ignore lint/a11y/noStaticElementInteractions: it only keeps the focus in the input
        <div className="suggestions" onMouseDown={(event) => event.preventDefault()}>
          <div className="pane" style={{ flex: "none", height: Math.min(values.length, MOST_ROWS) * ROW_HEIGHT }}>
            <VirtualList
              id={`${id}-list`}
              label={form.suggestions}
              count={values.length}
              rowHeight={ROW_HEIGHT}
              selected={selected}
              onSelect={take}
            >
              {(index) => <span className="ellipsis">{visible(values[index] ?? "")}</span>}
            </VirtualList>
          </div>
          {answer.hasMore && <p className="muted">{form.moreSuggestions}</p>}
        </div>
      )}
      {answer.failure && (
        <p className="toned" data-tone="warning">
          {visible(answer.failure)}
        </p>
      )}
    </div>
  );
}
