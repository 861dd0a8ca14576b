import type { ReactNode } from "react";
import type { Finding } from "../../../src/base/report/finding.js";
import { type Evidence, formatLocation, type Location, type ProblemData } from "../../../src/base/report/problem.js";
import { visible } from "../../../src/base/text/escape.js";
import { useText } from "../text/index.js";
import { ExternalLink } from "./ExternalLink.js";
import { JsonView } from "./JsonView.js";
import { LongText } from "./LongText.js";
import { Notice } from "./notices.js";

/** A failure with its evidence and what to try. It shows nothing if there is none. */
export function ProblemView({ problem, children }: { problem?: ProblemData; children?: ReactNode }): ReactNode {
  if (!problem) return null;
  return (
    <Notice tone={problem.code === "cancelled" ? "neutral" : "error"} role="alert">
      {[problem, ...(problem.others ?? [])].map((each, index) => (
        <Explanation key={index} {...each} />
      ))}
      {children}
    </Notice>
  );
}

export function FindingView({ finding }: { finding: Finding }): ReactNode {
  const { common } = useText();
  const { rule, level, count, tool, pointer, url, witness = finding.arguments } = finding;
  return (
    <Notice tone={level}>
      <Explanation {...finding} />
      {witness !== undefined && <JsonView value={witness} isBoxed />}
      <p className="row wrap finding-facts">
        <span className="toned">{common.levels[level]}</span>
        <code>{rule}</code>
        {(tool || pointer) && <code>{visible(`${tool ?? ""} ${pointer ?? ""}`)}</code>}
        {count > 1 && <span>{common.seen(count)}</span>}
        {url && <ExternalLink href={url}>{common.specification}</ExternalLink>}
      </p>
    </Notice>
  );
}

export function FindingList({ findings }: { findings: readonly Finding[] }): ReactNode {
  return findings.map((finding, index) => <FindingView key={index} finding={finding} />);
}

export function EvidenceList({ evidence = [] }: { evidence?: Evidence[] }): ReactNode {
  return evidence.map(({ label, text }, index) => (
    <figure key={index} className="evidence">
      <figcaption>{label}</figcaption>
      <pre className="well">
        <LongText text={text} />
      </pre>
    </figure>
  ));
}

function Explanation({ message, help, evidence, location }: Omit<ProblemData, "code">): ReactNode {
  return (
    <>
      <p className="prose">{visible(message)}</p>
      {location && <Excerpt location={location} />}
      <EvidenceList evidence={evidence} />
      {help && <p className="prose muted">{visible(help)}</p>}
    </>
  );
}

export function Excerpt({ location }: { location: Location }): ReactNode {
  const { lineText, column, length = 1 } = location;
  const [start, end] = [column - 1, column - 1 + length];
  return (
    <figure className="evidence excerpt">
      <figcaption>{formatLocation(location)}</figcaption>
      {lineText !== undefined && (
        <pre className="well">
          {lineText.slice(0, start)}
          <mark>{lineText.slice(start, end)}</mark>
          {lineText.slice(end)}
        </pre>
      )}
    </figure>
  );
}
