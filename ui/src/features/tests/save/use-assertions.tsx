import { type ReactNode, useState } from "react";
import { stringifyJson } from "../../../../../src/base/json/codec.js";
import { type Json, type JsonObject, replacedAt } from "../../../../../src/base/json/value.js";
import { truncate, visible } from "../../../../../src/base/text/escape.js";
import type { Proposal } from "../../../../../src/faces/web/suites/keep/propose.js";
import { Checkbox } from "../../../kit/inputs.js";
import { useText } from "../../../text/index.js";

/** The proposal's assertions, and boxes that say which values they compare exactly. */
export function useAssertions({ assert: proposed, values }: Proposal): { assert: JsonObject[]; choices: ReactNode } {
  const text = useText().tests;
  const [ticks, setTicks] = useState(values.map(({ isVolatile }) => !isVolatile));
  let assert: Json = proposed;
  for (const [index, { places, value, matcher, isVolatile }] of values.entries()) {
    if (ticks[index] === isVolatile)
      for (const place of places) assert = replacedAt<Json>(assert, place, isVolatile ? value : matcher);
  }
  const choices = [false, true].map((areVolatile) => {
    const boxes = values.flatMap(({ name, value, isVolatile }, index) =>
      isVolatile === areVolatile ? (
        <Checkbox
          key={index}
          label={
            <code>
              <span className="muted">{visible(name)}</span> {visible(truncate(stringifyJson(value), 200))}
            </code>
          }
          checked={ticks[index]}
          onChange={({ target }) => setTicks(ticks.with(index, target.checked))}
        />
      ) : (
        []
      ),
    );
    return (
      boxes.length > 0 && (
        <fieldset key={String(areVolatile)}>
          <legend>{areVolatile ? text.volatile : text.exact}</legend>
          {boxes}
        </fieldset>
      )
    );
  });
  return { assert: assert as JsonObject[], choices };
}
