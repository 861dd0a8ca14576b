import { CircleStop, SquarePen, X } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { tryParseJson } from "../../../../src/base/json/codec.js";
import { isObject, type Json, objectAt, valueAt } from "../../../../src/base/json/value.js";
import { visible } from "../../../../src/base/text/escape.js";
import type { MessageIndex, RowDetail } from "../../../../src/faces/web/traffic/detail.js";
import type { Source } from "../../../../src/faces/web/traffic/procedures.js";
import type { OutputOf } from "../../api/client.js";
import { useQuery } from "../../api/hooks.js";
import { Button, IconButton } from "../../kit/Button.js";
import { FindingList, ProblemView } from "../../kit/explanations.js";
import { Segments } from "../../kit/inputs.js";
import { LongText } from "../../kit/LongText.js";
import { Badge } from "../../kit/marks.js";
import { Notice } from "../../kit/notices.js";
import { type ServerView, useServers } from "../../state/servers.js";
import { useStore } from "../../state/store.js";
import { oneOf, stored } from "../../state/stored.js";
import { useText } from "../../text/index.js";
import { ResultActions } from "../tests/ResultActions.js";
import type { LogRow } from "./feed.js";
import { Headers, hasHeaders } from "./Headers.js";
import { Payloads } from "./Payloads.js";
import { cancellerOf, ResendDialog } from "./ResendDialog.js";
import { RowIcon } from "./RowList.js";
import { formatBytes, formatClock, formatTime, statusOf, titleOf, toneOf } from "./wording.js";

const chosenTab = stored("mcpwb:log-tab", oneOf(["messages", "raw", "headers"] as const, "messages"), "session");

interface DetailProps {
  source: Source;
  row: LogRow;
  startedAt: number;
  server?: ServerView;
  onClose(): void;
}

export function Detail({ source, row, startedAt, server, onClose }: DetailProps): ReactNode {
  const text = useText();
  const { protocol, common } = text;
  const { id, kind, from, status } = row;
  const { data: detail, problem } = useQuery("traffic.detail", { source, id }, { version: row.revision });
  const isOurRequest = kind === "request" && from === "client";
  const { data: draft } = useQuery("traffic.draft", isOurRequest ? { source, id } : undefined);
  const version = useServers()
    ?.map((each) => `${each.id} ${each.identity}`)
    .join();
  const { data: recipient } = useQuery("traffic.recipient", isOurRequest ? { source, id } : undefined, { version });
  // A test is about the server that answered, whichever is selected now.
  const answererId = recipient?.serverIds.find((each) => each === server?.id) ?? recipient?.serverIds[0];
  const [editedId, setEditedId] = useState<number>();
  const values = useMemo(
    () => detail?.events.map((event) => (event.kind === "frame" ? tryParseJson(event.text) : undefined)) ?? [],
    [detail],
  );
  // A request for input is only a step towards the answer.
  const answer = status === "inputRequired" ? undefined : messageAt(values, detail?.answer);
  const outcome = statusOf(row, text);
  const canceller = status === "pending" || status === "open" ? cancellerOf(source, id) : undefined;
  return (
    <section className="pane log-detail" aria-label={protocol.detail}>
      <div className="toolbar">
        <span className="row grow log-title">
          <RowIcon row={row} />
          <h2 className="mono ellipsis">{titleOf(row, text)}</h2>
          {outcome && <Badge tone={toneOf(row)}>{outcome}</Badge>}
        </span>
        <span className="row wrap log-row-actions">
          {canceller && (
            <Button look="quiet" icon={CircleStop} onClick={() => canceller.abort()}>
              {common.cancel}
            </Button>
          )}
          {draft && answererId !== undefined && answer !== undefined && (
            <SaveActions key={id} serverId={answererId} draft={draft} answer={answer} />
          )}
          {isOurRequest && server && (
            <Button look="quiet" icon={SquarePen} onClick={() => setEditedId(id)}>
              {protocol.resend.open}
            </Button>
          )}
        </span>
        <IconButton icon={X} label={protocol.closeDetail} onClick={onClose} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls has to be reached by the keyboard */}
      <div key={id} className="scroll stack" tabIndex={0}>
        <ProblemView problem={problem} />
        {recipient?.address && answererId === undefined && answer !== undefined && (
          <p className="muted prose">{protocol.connectToSave(visible(recipient.address))}</p>
        )}
        {detail && <Body detail={detail} values={values} startedAt={startedAt} isOfTrace={"trace" in source} />}
      </div>
      {editedId === id && draft && server && (
        <ResendDialog source={source} id={id} draft={draft} server={server} onClose={() => setEditedId(undefined)} />
      )}
    </section>
  );
}

function SaveActions(props: { serverId: string; draft: OutputOf<"traffic.draft">; answer: Json }): ReactNode {
  const { serverId, draft, answer } = props;
  const params = isObject(draft.params) ? draft.params : undefined;
  const [result, error] = [objectAt(answer, "result"), objectAt(answer, "error")];
  return (result || error) && <ResultActions call={{ serverId, method: draft.method, params, result, error }} />;
}

interface BodyProps {
  detail: RowDetail;
  /** The JSON of each event that is a frame and has some. */
  values: (Json | undefined)[];
  startedAt: number;
  isOfTrace: boolean;
}

function Body({ detail, values, startedAt, isOfTrace }: BodyProps): ReactNode {
  const { protocol } = useText();
  const { summary, events, findings, moreFindings, reason } = detail;
  const { at, from, status, durationMs, bytes, connection, isExpected } = summary;
  const hasJson = summary.kind !== "stray" && values.some((value) => value !== undefined);
  const { messages, raw, headers } = protocol.tabs;
  const tabs = { messages, ...(hasJson && { raw }), ...(hasHeaders(events) && { headers }) };
  const wanted = useStore(chosenTab);
  const isBareExchange = summary.kind === "http" && !events.some((event) => "text" in event);
  const tab = isBareExchange ? "headers" : wanted in tabs ? wanted : "messages";
  const line = events[0]?.line;
  const facts = [
    formatClock(startedAt + at),
    from && protocol.from[from],
    durationMs !== undefined && formatTime(durationMs),
    bytes !== undefined && formatBytes(bytes),
    (connection > 1 || isOfTrace) && protocol.connection(connection),
    line !== undefined && protocol.line(line),
  ];
  const explanation = isExpected && status !== "ok" ? protocol.expected : status && protocol.explanations[status];
  return (
    <>
      <div className="row wrap log-facts">
        {Object.keys(tabs).length > 1 && !isBareExchange && (
          <Segments label={protocol.tabsLabel} choices={tabs} value={tab} onChange={chosenTab.set} />
        )}
        <span>{visible(facts.filter(Boolean).join(" · "))}</span>
      </div>
      {(explanation || reason) && (
        <Notice tone={toneOf(summary)}>
          {explanation && <p>{explanation}</p>}
          {reason && (
            <p className="mono prose">
              <LongText text={reason} length={2000} />
            </p>
          )}
        </Notice>
      )}
      <FindingList findings={findings} />
      {moreFindings > 0 && <p className="muted">{protocol.moreFindings(moreFindings)}</p>}
      {tab === "headers" ? (
        <Headers events={events} />
      ) : (
        <Payloads detail={detail} values={values} isRaw={tab === "raw"} />
      )}
    </>
  );
}

function messageAt(values: (Json | undefined)[], place: MessageIndex | undefined): Json | undefined {
  const value = place && values[place.event];
  return place?.index === undefined ? value : valueAt(value, place.index);
}
