import type { ReactNode } from "react";
import { stringifyJson } from "../../../../src/base/json/codec.js";
import type { HostMatrix } from "../../../../src/base/report/host-matrix.js";
import type { Location } from "../../../../src/base/report/problem.js";
import { type AssertionResult, assertionName, type TestResult } from "../../../../src/base/report/report.js";
import { formatDuration, truncate, visible } from "../../../../src/base/text/escape.js";
import { explainWithStderr } from "../../../../src/services/reporters/common/explain.js";
import { formatTokens } from "../../../../src/services/reporters/common/host-matrix.js";
import { useQuery } from "../../api/hooks.js";
import { JsonView } from "../../kit/JsonView.js";
import { LongText } from "../../kit/LongText.js";
import { Badge } from "../../kit/marks.js";
import { Notice } from "../../kit/notices.js";
import { useText } from "../../text/index.js";
import type { TestEntry } from "./entries.js";
import { Failure } from "./Failure.js";
import { FindingDetails } from "./FindingDetails.js";
import { Received } from "./matrix.js";
import { OutcomeMark } from "./OutcomeMark.js";
import type { ShownRun } from "./use-run.js";

interface TestDetailsProps {
  run: ShownRun;
  entry: TestEntry;
  matrix?: HostMatrix;
  onJump?(location: Location): void;
  /** Buttons beside its name. */
  children?: ReactNode;
}

export function TestDetails({ run, entry, matrix, onJump, children }: TestDetailsProps): ReactNode {
  const text = useText().checks;
  const { row, index, findings, matrix: line } = entry;
  // A test's place may change when the run ends.
  const { data } = useQuery("runs.test", { runId: run.id, index }, { version: String(run.isRunning) });
  const test = data?.testId === row.testId && data.suite === row.suite ? data : undefined;
  // Where there are findings, they are the fuller account of the same failure.
  const failures = test && (findings.length === 0 || test.status === "error") ? explainWithStderr(test) : [];
  return (
    <>
      <div className="row wrap">
        <OutcomeMark outcome={entry.outcome} />
        <h3 className="grow prose mono">
          <LongText text={line && line.tool === undefined ? text.lint.server : row.testId} length={300} />
        </h3>
        {row.section && <Badge>{text.sections[row.section] ?? row.section}</Badge>}
        {line && <Badge>{text.tokens(formatTokens(line.tokens))}</Badge>}
        {test?.earlierAttempts?.[0] && <Badge tone="warning">{text.attempts(test.earlierAttempts.length + 1)}</Badge>}
        {children}
      </div>
      {row.description && <p className="prose muted">{visible(row.description)}</p>}
      {row.skipReason && <Notice tone="neutral">{`${text.outcomes.skipped}: ${visible(row.skipReason)}`}</Notice>}
      {row.warning && findings.length === 0 && <Notice tone="warning">{visible(row.warning)}</Notice>}
      {failures.map((explanation, at) => (
        <Failure key={at} explanation={explanation} onJump={onJump} />
      ))}
      {findings.map((finding, at) => (
        <FindingDetails key={at} finding={finding} />
      ))}
      {line && matrix && findings.length === 0 && <p className="muted">{text.noFindings}</p>}
      {line && matrix && <Received row={line} matrix={matrix} />}
      {line && matrix && line.tool === undefined && <p className="muted">{text.knownAs(matrix.serverName)}</p>}
      {test && <Record test={test} />}
    </>
  );
}

/** The assertions that passed, the answer, and the frames that carried it. */
function Record({ test }: { test: TestResult }): ReactNode {
  const text = useText().checks;
  const { assertionResults, status, error, rawResult, frames = [] } = test;
  const held = assertionResults.filter(({ passed }) => passed);
  return (
    <>
      {held.length > 0 && (
        <ul className="held">
          {held.map((result, index) => (
            <Held key={index} result={result} />
          ))}
        </ul>
      )}
      {status === "passed" && error !== undefined && <p className="prose muted">{visible(error)}</p>}
      {rawResult !== undefined && (
        <details open={status === "passed"}>
          <summary>{text.result}</summary>
          <JsonView value={rawResult} isBoxed />
        </details>
      )}
      {frames.length > 0 && (
        <details>
          <summary>{text.frames(frames.length)}</summary>
          <ol className="well frames">
            {frames.map(({ from, timeMs, text: frame }, index) => (
              <li key={index}>
                <span className="muted figure">{`${formatDuration(timeMs)} ${from === "client" ? "→" : "←"}`}</span>
                <pre>
                  <LongText text={frame} length={2000} />
                </pre>
              </li>
            ))}
          </ol>
        </details>
      )}
    </>
  );
}

function Held({ result }: { result: AssertionResult }): ReactNode {
  const { kind: _kind, label: _label, ...operands } = result.assertion;
  const written = Object.keys(operands).length > 0 ? truncate(stringifyJson(operands), 200) : "";
  return (
    <li>
      <OutcomeMark outcome="passed" />
      <span className="prose">
        {visible(assertionName(result))} <code className="muted">{visible(written)}</code>{" "}
        {visible(result.message ?? "")}
      </span>
    </li>
  );
}
