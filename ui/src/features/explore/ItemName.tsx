import type { ReactNode } from "react";
import { oneLine, truncate, visible } from "../../../../src/base/text/escape.js";

const LONGEST = 2000;

/** A name or URI on one line. URIs differ at their ends, so one that does not fit loses its start. */
export function ItemName({ item, kind }: { item: string; kind: string }): ReactNode {
  const text = visible(oneLine(truncate(item, LONGEST)));
  return (
    <span className={`grow mono ellipsis ${kind === "resources" ? "keeps-end" : ""}`} title={text}>
      <bdi dir="ltr">{text}</bdi>
    </span>
  );
}
