import type { ReactNode } from "react";
import type { Location } from "../../../../src/base/report/problem.js";
import { visible } from "../../../../src/base/text/escape.js";
import { MODIFIER } from "../../kit/keys.js";
import { useText } from "../../text/index.js";
import { OutcomeMark } from "../reports/OutcomeMark.js";
import type { Remark } from "./editor/YamlEditor.js";

interface RemarksProps {
  /** Absent until the text has been checked. */
  remarks?: Remark[];
  tests: number;
  onJump(location: Location): void;
}

/** Under the editor: each mistake in the file, or that it has none. */
export function Remarks({ remarks, tests, onJump }: RemarksProps): ReactNode {
  const text = useText().tests;
  if (!remarks?.length) {
    return (
      <p className="row remarks muted">
        <span className="grow ellipsis">{remarks && text.valid(tests)}</span>
        <span className="wide-only ellipsis">{text.keys(MODIFIER)}</span>
      </p>
    );
  }
  return (
    <ul className="remarks" aria-label={text.problems}>
      {remarks.map(({ severity, message, help, location }, index) => (
        <li key={index}>
          <button type="button" onClick={() => location && onJump(location)}>
            <OutcomeMark outcome={severity === "error" ? "failed" : "warning"} />
            <span className="grow prose">
              {visible(message)} <span className="muted">{visible(help ?? "")}</span>
            </span>
            {location && <span className="muted">{text.line(location.line)}</span>}
          </button>
        </li>
      ))}
    </ul>
  );
}
