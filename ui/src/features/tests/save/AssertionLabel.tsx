import type { ReactNode } from "react";
import { stringifyJson } from "../../../../../src/base/json/codec.js";
import { entriesOf, type JsonObject } from "../../../../../src/base/json/value.js";
import { truncate, visible } from "../../../../../src/base/text/escape.js";

/** An assertion in the order in which it is read: the place, the kind, and what is wanted there. */
export function AssertionLabel({ assertion }: { assertion: JsonObject }): ReactNode {
  const { kind, inJson, path, ...operands } = assertion;
  const place = [inJson, path].filter(Boolean).join(" › ");
  const wanted = entriesOf(operands).map(
    ([key, value]) => `${key === "value" ? "" : `${key} `}${truncate(stringifyJson(value), 300)}`,
  );
  return (
    <code>
      {place && <span className="muted">{visible(place)} </span>}
      <span className="toned" data-tone="note">
        {String(kind)}
      </span>{" "}
      {visible(wanted.join(", "))}
    </code>
  );
}
