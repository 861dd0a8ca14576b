import { ExternalLink as OpenIcon } from "lucide-react";
import { type ReactNode, useId, useMemo, useState } from "react";
import { entriesOf, type Json, type JsonObject, objectAt, valueAt } from "../../../../src/base/json/value.js";
import { visible } from "../../../../src/base/text/escape.js";
import type { Answer, QuestionView } from "../../../../src/faces/web/explore/questions.js";
import { samplingResult } from "../../../../src/services/client/fixtures.js";
import { call, linkState } from "../../api/client.js";
import { useAction, useWatch } from "../../api/hooks.js";
import { Button } from "../../kit/Button.js";
import { Dialog } from "../../kit/Dialog.js";
import { ExternalLink, isWebUrl } from "../../kit/ExternalLink.js";
import { ProblemView } from "../../kit/explanations.js";
import { JsonView } from "../../kit/JsonView.js";
import { isRunKey } from "../../kit/keys.js";
import { LongText } from "../../kit/LongText.js";
import { Notice } from "../../kit/notices.js";
import { labelOf, useServers } from "../../state/servers.js";
import { useStore } from "../../state/store.js";
import { useText } from "../../text/index.js";
import { type Draft, draftOf, readWhole } from "./form/draft.js";
import { SchemaForm, useMode } from "./form/SchemaForm.js";
import { useCheck, useValidation } from "./form/Validation.js";
import { Frame } from "./result/blocks.js";
import { Messages } from "./result/FormattedResult.js";

interface QuestionProps<Kind extends QuestionView["kind"]> {
  question: Extract<QuestionView, { kind: Kind }>;
  title: string;
  answer(answer: Answer): void;
  /** Why the last answer did not arrive, and how many questions wait. */
  notes: ReactNode;
}

/** Shows the oldest question that any server has asked. It goes when it is answered in any tab, or withdrawn. */
export function QuestionDialogs(): ReactNode {
  const [questions, setQuestions] = useState<QuestionView[]>([]);
  useWatch("questions.watch", {}, setQuestions);
  const [question] = useStore(linkState) === "open" ? questions : [];
  return question && <Question key={question.id} question={question} waiting={questions.length - 1} />;
}

function Question({ question, waiting }: { question: QuestionView; waiting: number }): ReactNode {
  const words = useText().explore.questions;
  const server = useServers()?.find(({ id }) => id === question.serverId);
  const answering = useAction(({ action, content }: Answer) =>
    call("questions.answer", { id: question.id, action, content }),
  );
  const shared = {
    title: words.titles[question.kind](visible(server ? labelOf(server) : "")),
    answer: (answer: Answer) => void (answering.isRunning || answering.run(answer)),
    notes: (
      <>
        <ProblemView problem={answering.problem} />
        {waiting > 0 && <p className="muted">{words.waiting(waiting)}</p>}
      </>
    ),
  };
  return question.kind === "url" ? (
    <UrlQuestion question={question} {...shared} />
  ) : (
    <FormQuestion question={question} {...shared} />
  );
}

function FormQuestion({ question, title, answer, notes }: QuestionProps<"form" | "sampling">): ReactNode {
  const { common, explore } = useText();
  const words = explore.questions;
  const formId = useId();
  // Every change to the queue brings a new copy of the question, so keep the first.
  const [asked] = useState(question.kind === "form" ? question.schema : undefined);
  const schema = useMemo(() => asked ?? replySchema(words.reply), [asked, words]);
  const [initial] = useState(() => draftOf(asked ? defaultsOf(asked) : {}));
  const [draft, setDraft] = useState<Draft>(initial);
  const editing = { draft, onChange: setDraft };
  const [mode, modeSwitch] = useMode(editing, words.modes);
  const reading = readWhole(draft);
  const check = useCheck(schema, reading.value);
  const validation = useValidation(reading, check, draft !== initial);
  const accept = (): void => void (reading.fault ?? answer({ action: "accept", content: reading.value }));
  const actions = (
    <>
      {modeSwitch}
      {validation.count}
      <span className="grow" />
      {asked && <Button onClick={() => answer({ action: "cancel" })}>{common.cancel}</Button>}
      <Button onClick={() => answer({ action: "decline" })}>{asked ? words.decline : words.reject}</Button>
      <Button type="submit" form={formId} look="primary" disabled={reading.fault !== undefined}>
        {asked ? words.accept : words.send}
      </Button>
    </>
  );
  return (
    <Dialog title={title} actions={actions} onClose={() => answer({ action: "cancel" })}>
      <form
        id={formId}
        ref={markFirstField}
        className="stack"
        noValidate
        onSubmit={(event) => {
          event.preventDefault();
          accept();
        }}
        onKeyDown={(event) => isRunKey(event) && accept()}
      >
        {mode === "schema" ? (
          <JsonView value={question.request} />
        ) : (
          <>
            {question.kind === "form" ? <Message text={question.message} /> : <Conversation question={question} />}
            <SchemaForm schema={schema} isJson={mode === "json"} violations={check?.violations} {...editing} />
          </>
        )}
        {validation.notes}
      </form>
      {notes}
    </Dialog>
  );
}

function UrlQuestion({ question: { message, url }, title, answer, notes }: QuestionProps<"url">): ReactNode {
  const { common, explore } = useText();
  const words = explore.questions;
  const target = isWebUrl(url) ? new URL(url) : undefined;
  const actions = (
    <>
      <Button onClick={() => answer({ action: "cancel" })}>{common.cancel}</Button>
      <Button onClick={() => answer({ action: "decline" })}>{words.decline}</Button>
      <Button onClick={() => answer({ action: "accept" })}>{words.acceptOnly}</Button>
      {target && (
        <ExternalLink href={url} className="button primary" onClick={() => answer({ action: "accept" })}>
          <OpenIcon />
          {words.open}
        </ExternalLink>
      )}
    </>
  );
  return (
    <Dialog title={title} actions={actions} onClose={() => answer({ action: "cancel" })}>
      <Message text={message} />
      <pre className="well">
        <LongText text={url} />
      </pre>
      {target && (
        <p>
          <span className="muted">{words.leadsTo}</span> <strong className="prose">{target.host}</strong>
        </p>
      )}
      {!target && <Notice tone="warning">{words.notWeb}</Notice>}
      {target && /(?:^|\.)xn--/.test(target.hostname) && <Notice tone="warning">{words.punycode}</Notice>}
      {notes}
    </Dialog>
  );
}

function Message({ text }: { text: string }): ReactNode {
  return (
    <p className="prose">
      <LongText text={text} length={2000} />
    </p>
  );
}

function Conversation({
  question: { systemPrompt, messages },
}: Pick<QuestionProps<"sampling">, "question">): ReactNode {
  const words = useText().explore.questions;
  return (
    <>
      <p className="muted">{words.samplingHelp}</p>
      {systemPrompt !== undefined && (
        <Frame kind={words.systemPrompt} copy={systemPrompt}>
          <pre>
            <LongText text={systemPrompt} length={2000} />
          </pre>
        </Frame>
      )}
      <Messages messages={messages} />
    </>
  );
}

function markFirstField(form: HTMLFormElement | null): void {
  form?.querySelector(".fields :is(input, textarea, select)")?.setAttribute("data-autofocus", "");
}

/** Unlike a tool's form, a host's comes filled with the defaults. */
function defaultsOf(schema: JsonObject): Json {
  const properties = entriesOf(objectAt(schema, "properties") ?? {});
  return Object.fromEntries(properties.map(([name, property]) => [name, valueAt(property, "default")]));
}

function replySchema(description: string): JsonObject {
  const { model, stopReason } = samplingResult({});
  const properties = {
    text: { type: "string", description },
    model: { type: "string", default: model },
    stopReason: { type: "string", default: stopReason },
  };
  return { type: "object", properties };
}
