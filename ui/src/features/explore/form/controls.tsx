import type { KeyboardEvent, ReactNode } from "react";
import { visible } from "../../../../../src/base/text/escape.js";
import type { ControlProps } from "../../../kit/inputs.js";
import { type Draft, draftOf, jsonTextOf, read } from "./draft.js";
import { type Choice, indexOfChoice } from "./variants.js";

export interface TextProps extends ControlProps {
  "aria-required"?: boolean;
  placeholder?: string;
  text: string;
  onText(text: string): void;
}

const MOST_ROWS = 14;

export function LineInput({ text, onText, isSecret, ...rest }: TextProps & { isSecret?: boolean }): ReactNode {
  return (
    <input
      type={isSecret ? "password" : "text"}
      autoComplete="off"
      spellCheck={false}
      value={text}
      onChange={({ target }) => onText(target.value)}
      {...rest}
    />
  );
}

/** While it has one line it acts as an input, and Shift-Enter starts a second. A real input would drop line breaks. */
export function TextInput({ text, onText, ...rest }: TextProps): ReactNode {
  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    const isModified = event.shiftKey || event.ctrlKey || event.metaKey || event.nativeEvent.isComposing;
    if (event.key !== "Enter" || isModified || text.includes("\n")) return;
    event.preventDefault();
    event.currentTarget.form?.requestSubmit();
  };
  return (
    <textarea
      className="text-input"
      rows={rowsFor(text, 1)}
      spellCheck={false}
      value={text}
      onChange={({ target }) => onText(target.value)}
      onKeyDown={onKeyDown}
      {...rest}
    />
  );
}

interface DraftProps extends ControlProps {
  "aria-label"?: string;
  placeholder?: string;
  draft: Draft | undefined;
  onChange(draft: Draft | undefined): void;
}

export function JsonInput({ draft, onChange, leastRows = 2, ...rest }: DraftProps & { leastRows?: number }): ReactNode {
  const text = jsonTextOf(draft);
  return (
    <textarea
      className="mono"
      rows={rowsFor(text, leastRows)}
      spellCheck={false}
      value={text}
      onChange={({ target }) => onChange({ type: "json", text: target.value })}
      {...rest}
    />
  );
}

/** Options are identified by index, so that each value keeps its JSON type. */
export function ChoiceInput(props: DraftProps & { choices: Choice[]; isItem?: boolean }): ReactNode {
  const { choices, draft, onChange, placeholder, isItem, ...rest } = props;
  const pick = (choice?: Choice): void => onChange(choice && draftOf(choice.value));
  return (
    <select
      className={draft ? undefined : "muted"}
      value={indexOfChoice(choices, read(draft).value)}
      onChange={({ target }) => pick(choices[Number(target.value)])}
      {...rest}
    >
      {!isItem && <option value={-1}>{placeholder}</option>}
      {choices.map(({ label }, index) => (
        <option key={index} value={index}>
          {visible(label)}
        </option>
      ))}
    </select>
  );
}

function rowsFor(text: string, least: number): number {
  return Math.max(least, text.split("\n", MOST_ROWS).length);
}
