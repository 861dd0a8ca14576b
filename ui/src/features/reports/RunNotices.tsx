import type { ReactNode } from "react";
import { countErrorFailures, countStrictFailures, type Report } from "../../../../src/base/report/report.js";
import { visible } from "../../../../src/base/text/escape.js";
import { explainLowCoverage } from "../../../../src/services/reporters/common/summary.js";
import { Notice } from "../../kit/notices.js";
import { useText } from "../../text/index.js";

/** Why a run fails though none of its tests does. */
export function RunNotices({ report }: { report: Report }): ReactNode {
  const text = useText().checks;
  const [errors, strict] = [countErrorFailures(report), countStrictFailures(report)];
  const reasons = [
    ...(errors > 0 ? [text.report.errorFindings(errors)] : []),
    ...(strict > 0 ? [text.report.strict(strict)] : []),
    ...explainLowCoverage(report).map(({ message, help }) => `${message} ${help}`),
  ];
  return reasons.map((reason) => (
    <Notice key={reason} tone="error" isBanner>
      {visible(reason)}
    </Notice>
  ));
}
