import "./json.css";
import { ChevronRight } from "lucide-react";
import { memo, type ReactNode, useMemo, useState } from "react";
import { entriesOf, isObject, type Json, type JsonObject, jsonType } from "../../../src/base/json/value.js";
import { visible } from "../../../src/base/text/escape.js";
import { useText } from "../text/index.js";
import { LongText } from "./LongText.js";

/** About how many lines are drawn before the rest starts folded. */
const LINES = 1500;
const PAGE = 200;
const STRING_LENGTH = 2000;

/** Highlighted JSON of any size, with every digit of its numbers. What is large starts folded, and comes in pages. */
export const JsonView = memo(
  ({ value, isBoxed }: { value: Json; isBoxed?: boolean }): ReactNode => (
    <div className={isBoxed ? "json well" : "json"}>
      <Line value={value} lines={LINES} isLast />
    </div>
  ),
);

interface LineProps<Value = Json> {
  name?: string;
  value: Value;
  /** This value's share of the lines. */
  lines: number;
  isLast: boolean;
}

function Line({ value, ...props }: LineProps): ReactNode {
  if (isContainer(value)) return <Container value={value} {...props} />;
  return (
    <div>
      <Key name={props.name} />
      <span className={`json-${jsonType(value)}`}>
        {typeof value === "string" ? <LongText text={value} length={STRING_LENGTH} format={quoted} /> : String(value)}
      </span>
      {props.isLast || ","}
    </div>
  );
}

function Container({ name, value, lines, isLast }: LineProps<Json[] | JsonObject>): ReactNode {
  const { common } = useText();
  const entries = useMemo(
    (): [string | number, Json][] => (Array.isArray(value) ? [...value.entries()] : entriesOf(value)),
    [value],
  );
  const [chosen, setOpen] = useState<boolean>();
  const [count, setCount] = useState(PAGE);
  const shown = entries.slice(0, count);
  const isOpen = entries.length > 0 && (chosen ?? shown.length <= lines);
  const containers = shown.filter(([, child]) => isContainer(child)).length;
  const share = ((chosen ? LINES : lines) - shown.length) / Math.max(1, containers);
  const [opening, closing] = Array.isArray(value) ? "[]" : "{}";
  return (
    <div className="json-line">
      {entries.length > 0 && (
        // Folding is optional, and a tab stop on every line would bury what follows. The button below unfolds.
        <button
          type="button"
          className="json-fold"
          tabIndex={-1}
          aria-label={isOpen ? common.fold : common.unfold}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          <ChevronRight />
        </button>
      )}
      <Key name={name} />
      {opening}
      {isOpen && (
        <div className="json-children">
          {shown.map(([step, child], index) => (
            <Line
              key={step}
              name={typeof step === "string" ? step : undefined}
              value={child}
              lines={share}
              isLast={index === entries.length - 1}
            />
          ))}
          {entries.length > count && (
            <button type="button" className="link-button" onClick={() => setCount(count * 2)}>
              {common.moreEntries(entries.length - count)}
            </button>
          )}
        </div>
      )}
      {!isOpen && entries.length > 0 && (
        <button type="button" className="link-button" onClick={() => setOpen(true)}>
          {` ${common.entries(entries.length)} `}
        </button>
      )}
      {closing}
      {isLast || ","}
    </div>
  );
}

function Key({ name }: { name?: string }): ReactNode {
  if (name === undefined) return null;
  return (
    <>
      <span className="json-key">
        <LongText text={name} length={STRING_LENGTH} format={quoted} />
      </span>
      {": "}
    </>
  );
}

function isContainer(value: Json): value is Json[] | JsonObject {
  return Array.isArray(value) || isObject(value);
}

function quoted(text: string): string {
  return visible(JSON.stringify(text));
}
