import type { ReactNode } from "react";
import { formatLocation, type Location } from "../../../../src/base/report/problem.js";
import { visible } from "../../../../src/base/text/escape.js";
import { diffLines } from "../../../../src/services/reporters/common/diff-lines.js";
import type { Explanation } from "../../../../src/services/reporters/common/explain.js";
import { EvidenceList, Excerpt } from "../../kit/explanations.js";
import { LongText } from "../../kit/LongText.js";
import { Notice } from "../../kit/notices.js";
import { useText } from "../../text/index.js";

interface FailureProps {
  explanation: Explanation;
  onJump?(location: Location): void;
}

/** One reason why a test did not pass, with what was expected against what came. */
export function Failure({ explanation, onJump }: FailureProps): ReactNode {
  const text = useText().checks;
  const { message, location, expected, actual, diff, help, evidence } = explanation;
  const sides = (expected !== undefined || actual !== undefined) && (
    <div className="well sides">
      <Side side="-" label={text.expected} value={expected} />
      <Side side="+" label={text.actual} value={actual} />
    </div>
  );
  return (
    <Notice tone="error">
      <p className="prose">
        <LongText text={message} length={2000} />
      </p>
      {diff && (
        <div className="well sides">
          {diffLines(diff).map(({ side, text: line }, index) => (
            <pre key={index} data-side={side}>
              <LongText text={line} length={2000} />
            </pre>
          ))}
        </div>
      )}
      {diff && sides ? (
        <details>
          <summary>{text.wholeValues}</summary>
          {sides}
        </details>
      ) : (
        sides
      )}
      <EvidenceList evidence={evidence} />
      {help && <p className="prose muted">{visible(help)}</p>}
      {location && !onJump && <Excerpt location={location} />}
      {location && onJump && (
        <button type="button" className="link-button jump" onClick={() => onJump(location)}>
          {formatLocation(location)}
        </button>
      )}
    </Notice>
  );
}

function Side({ side, label, value }: { side: "+" | "-"; label: string; value?: string }): ReactNode {
  if (value === undefined) return null;
  return (
    <div className="side" data-side={side}>
      <span>{label}</span>
      <pre>
        <LongText text={value} length={4000} />
      </pre>
    </div>
  );
}
