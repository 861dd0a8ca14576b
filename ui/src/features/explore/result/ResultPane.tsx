import "./result.css";
import { CircleDashed, CircleStop, Download, Pencil, RotateCw } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { stringifyJson } from "../../../../../src/base/json/codec.js";
import type { Json } from "../../../../../src/base/json/value.js";
import type { Finding } from "../../../../../src/base/report/finding.js";
import { formatDuration, visible } from "../../../../../src/base/text/escape.js";
import type { CallDetails, CallRow } from "../../../../../src/faces/web/explore/call.js";
import { call } from "../../../api/client.js";
import { useAction, useQuery } from "../../../api/hooks.js";
import { Button, CopyButton, IconButton } from "../../../kit/Button.js";
import { download } from "../../../kit/download.js";
import { ExternalLink } from "../../../kit/ExternalLink.js";
import { EvidenceList, FindingList, ProblemView } from "../../../kit/explanations.js";
import { Segments } from "../../../kit/inputs.js";
import { JsonView } from "../../../kit/JsonView.js";
import { MODIFIER } from "../../../kit/keys.js";
import { Badge, Spinner } from "../../../kit/marks.js";
import { Empty, Notice } from "../../../kit/notices.js";
import { useCommands } from "../../../state/commands.js";
import type { ServerView } from "../../../state/servers.js";
import { useStore } from "../../../state/store.js";
import { oneOf, stored } from "../../../state/stored.js";
import { useText } from "../../../text/index.js";
import { ToolApp } from "../../apps/ToolApp.js";
import { ResultActions } from "../../tests/ResultActions.js";
import { rerunCall, STATE_TONES } from "../calls.js";
import { Violations } from "../form/Validation.js";
import { holdsMask } from "../memory/secrets.js";
import { Scrolling } from "../Scrolling.js";
import { FormattedResult } from "./FormattedResult.js";

const look = stored("mcpwb:result-look", oneOf(["formatted", "raw"] as const, "formatted"), "session");

interface CallProps {
  server: ServerView;
  row: CallRow;
  /** Puts a call's input back into the form. */
  onEdit(input: Json): void;
}

export function ResultPane({
  row,
  isKnown,
  ...rest
}: Omit<CallProps, "row"> & { row?: CallRow; isKnown: boolean }): ReactNode {
  const { result } = useText().explore;
  return (
    <section className="pane result" aria-label={result.title}>
      <span className="unseen" role="status">
        {row && `${result.title}: ${result.states[row.state]}`}
      </span>
      {!row && isKnown && <Empty icon={CircleDashed} title={result.notRun} help={result.notRunHelp(MODIFIER)} />}
      {row?.state === "running" && <Running key={row.id} row={row} {...rest} />}
      {row && row.state !== "running" && <Ended key={row.id} row={row} {...rest} />}
    </section>
  );
}

function Running({ server, row }: CallProps): ReactNode {
  const { common, explore } = useText();
  const { progress, total, message } = row.progress ?? {};
  const cancel = useAction(() => call("calls.cancel", { serverId: server.id, id: row.id }));
  useCommands(() => [{ title: explore.result.cancel, group: common.groups.action, run: cancel.run }]);
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setSeconds(Math.round((Date.now() - row.startedAt) / 1000)), 500);
    return () => clearInterval(timer);
  }, [row.startedAt]);
  return (
    <>
      <div className="toolbar">
        <Spinner />
        <span>{explore.result.states.running}</span>
        <span className="grow muted">{seconds > 0 && `${seconds} s`}</span>
        <Button icon={CircleStop} onClick={() => cancel.run()}>
          {common.cancel}
        </Button>
      </div>
      <div className="stack padded">
        <ProblemView problem={cancel.problem} />
        {row.progress && (
          <>
            <progress aria-label={explore.result.progress} max={total} value={total ? progress : undefined} />
            <p className="row">
              <span className="grow prose">{visible(message ?? "")}</span>
              <span className="muted">{[progress, total].filter((part) => part !== undefined).join(" / ")}</span>
            </p>
          </>
        )}
      </div>
    </>
  );
}

function Ended({ server, row, onEdit }: CallProps): ReactNode {
  const { common, explore } = useText();
  const words = explore.result;
  const usual = useStore(look);
  // A new call should show its result, so the request view resets.
  const [showsRequest, setShowsRequest] = useState(false);
  const chosen = showsRequest ? "request" : usual;
  const choose = (next: typeof chosen): void => {
    setShowsRequest(next === "request");
    if (next !== "request") look.set(next);
  };
  const { data: details, problem } = useQuery("calls.details", { serverId: server.id, id: row.id });
  const rerun = useAction(() => rerunCall(server, row));
  useCommands(() => [{ title: words.rerun, group: common.groups.action, run: rerun.run }]);
  const { method = "", params, result, error, input } = details ?? {};
  const answer = result ?? error;
  const whole = (): string => stringifyJson((chosen === "request" ? { method, params } : answer) ?? null, 2);
  return (
    <>
      <div className="toolbar">
        <Badge tone={STATE_TONES[row.state]}>{words.states[row.state]}</Badge>
        <span className="grow muted duration">{formatDuration(row.durationMs ?? 0)}</span>
        <Segments label={words.look} choices={words.looks} value={chosen} onChange={choose} />
        <span className="row result-tools">
          <IconButton icon={RotateCw} label={words.rerun} onClick={() => rerun.run()} />
          {input !== undefined && <IconButton icon={Pencil} label={words.edit} onClick={() => onEdit(input)} />}
          {answer && <CopyButton text={whole} />}
          {answer && (
            <IconButton
              icon={Download}
              label={words.download}
              onClick={() => download(`${chosen === "request" ? chosen : "result"}.json`, [whole()])}
            />
          )}
        </span>
        {answer && <ResultActions call={{ serverId: server.id, method, params, result, error }} />}
      </div>
      <Scrolling label={words.looks[chosen]} className="padded">
        <div className="stack">
          <ProblemView problem={problem ?? rerun.problem} />
          {row.kind === "tools" && result && chosen === "formatted" && (
            <ToolApp server={server} tool={row.item} callId={row.id} />
          )}
          {details &&
            (chosen === "request" ? (
              <Sent details={details} />
            ) : (
              <Received details={details} isRaw={chosen === "raw"} />
            ))}
        </div>
      </Scrolling>
    </>
  );
}

function Sent({ details: { method, params, violations } }: { details: CallDetails }): ReactNode {
  const { result } = useText().explore;
  return (
    <>
      <Violations title={result.wasInvalid} violations={violations} />
      {holdsMask(params) && <Notice tone="neutral">{result.masked}</Notice>}
      <JsonView value={{ method, params }} />
    </>
  );
}

function Received({ details, isRaw }: { details: CallDetails; isRaw: boolean }): ReactNode {
  const words = useText().explore.result;
  const { result, error, problem, findings, violations, visits = [] } = details;
  const answer = result ?? error;
  return (
    <>
      <ProblemView problem={problem} />
      {visits.map(({ url, message }, index) => (
        <Notice key={index} tone="note">
          <p className="prose">{visible(message ?? words.visit)}</p>
          <ExternalLink href={url}>{visible(url)}</ExternalLink>
        </Notice>
      ))}
      <Findings findings={findings} />
      {isRaw ? answer && <JsonView value={answer} /> : result && <FormattedResult result={result} />}
      <Violations title={words.wasInvalid} violations={violations} />
    </>
  );
}

/** Their frames are folded away, since the result itself follows. */
function Findings({ findings }: { findings: Finding[] }): ReactNode {
  const { frames } = useText().explore.result;
  const byText = new Map(findings.flatMap(({ evidence = [] }) => evidence).map((each) => [each.text, each]));
  return (
    <>
      <FindingList findings={findings.map((finding) => ({ ...finding, evidence: undefined }))} />
      {byText.size > 0 && (
        <details className="frames">
          <summary>{frames}</summary>
          <div className="stack">
            <EvidenceList evidence={[...byText.values()]} />
          </div>
        </details>
      )}
    </>
  );
}
