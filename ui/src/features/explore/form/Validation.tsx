import { TriangleAlert } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { stringifyJson } from "../../../../../src/base/json/codec.js";
import type { Json } from "../../../../../src/base/json/value.js";
import { messageOf } from "../../../../../src/base/report/problem.js";
import type { Violation } from "../../../../../src/base/schema/model/violation.js";
import { visible } from "../../../../../src/base/text/escape.js";
import type { Check } from "../../../../../src/faces/web/explore/check.js";
import { call } from "../../../api/client.js";
import { Button } from "../../../kit/Button.js";
import { Notice } from "../../../kit/notices.js";
import { useText } from "../../../text/index.js";
import { holdsMask } from "../memory/secrets.js";
import { placed, type Reading } from "./draft.js";

const PAUSE_MS = 200;
const MOST_SHOWN = 4;

/** How a value breaks its schema, once the typing pauses. The validator runs outside the page, under a time limit. */
export function useCheck(schema: Json, value: Json | undefined): Check | undefined {
  const [check, setCheck] = useState<Check>();
  const key = value === undefined ? undefined : stringifyJson(value);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the key stands for the value
  useEffect(() => {
    if (value === undefined) return;
    let isStale = false;
    const timer = setTimeout(async () => {
      const next = await call("forms.check", { schema, value }).catch((error: unknown) => ({
        violations: [],
        unchecked: messageOf(error),
      }));
      if (!isStale) setCheck(next);
    }, PAUSE_MS);
    return () => {
      isStale = true;
      clearTimeout(timer);
    };
  }, [schema, key]);
  return value === undefined ? undefined : check;
}

/**
 * A form's validation errors, as notes and as a count that links to them. Only input that cannot be parsed blocks
 * sending. An untouched form shows just the count.
 */
export function useValidation(
  reading: Reading,
  check: Check | undefined,
  isEdited: boolean,
): { notes: ReactNode; count: ReactNode } {
  const { form } = useText().explore;
  const element = useRef<HTMLDivElement>(null);
  const [isAsked, setAsked] = useState(false);
  const { violations = [], unchecked } = check ?? {};
  const faults = reading.fault ? 1 : violations.length;
  const reveal = (): void => {
    flushSync(() => setAsked(true));
    element.current?.scrollIntoView({ block: "nearest" });
  };
  const count = faults > 0 && (
    <Button look="quiet" className="fault-count" icon={TriangleAlert} onClick={reveal}>
      {form.faults(faults)}
    </Button>
  );
  const notes = (
    <div className="stack verdict" role="status" ref={element}>
      {reading.fault && <Notice tone="error">{visible(reading.fault)}</Notice>}
      {holdsMask(reading.value) && <Notice tone="warning">{form.holdsMask}</Notice>}
      {(isEdited || isAsked) && <Violations title={form.invalid} violations={violations} />}
      {unchecked && <Notice tone="neutral">{visible(`${form.unchecked} ${unchecked}`)}</Notice>}
    </div>
  );
  return { notes, count };
}

export function Violations({ title, violations }: { title: string; violations: Violation[] }): ReactNode {
  const { form } = useText().explore;
  if (violations.length === 0) return null;
  return (
    <Notice tone="warning">
      <ul>
        <li className="muted">{title}</li>
        {violations.slice(0, MOST_SHOWN).map(({ steps, message }, index) => (
          <li key={index}>{visible(placed(steps, message))}</li>
        ))}
        {violations.length > MOST_SHOWN && <li className="muted">{form.moreViolations}</li>}
      </ul>
    </Notice>
  );
}
