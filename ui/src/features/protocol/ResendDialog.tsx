import { Send } from "lucide-react";
import { type ReactNode, useState } from "react";
import { parseJsonAsTyped, stringifyJson } from "../../../../src/base/json/codec.js";
import type { Json } from "../../../../src/base/json/value.js";
import { visible } from "../../../../src/base/text/escape.js";
import type { Source } from "../../../../src/faces/web/traffic/procedures.js";
import { call, type OutputOf } from "../../api/client.js";
import { useAction } from "../../api/hooks.js";
import { Button } from "../../kit/Button.js";
import { Dialog } from "../../kit/Dialog.js";
import { ProblemView } from "../../kit/explanations.js";
import { Field } from "../../kit/inputs.js";
import { isRunKey, MODIFIER } from "../../kit/keys.js";
import { Notice } from "../../kit/notices.js";
import { go } from "../../state/route.js";
import { labelOf, type ServerView } from "../../state/servers.js";
import { useText } from "../../text/index.js";
import { keyOf, selectionOf } from "./feed.js";

const cancellers = new Map<string, AbortController>();

/** For a request that this page has sent again, and that is still waiting. */
export function cancellerOf(source: Source, id: number): AbortController | undefined {
  return cancellers.get(`${id} ${keyOf(source)}`);
}

interface ResendProps {
  source: Source;
  id: number;
  draft: OutputOf<"traffic.draft">;
  server: ServerView;
  onClose(): void;
}

/** It closes as soon as the request is on the wire, and the new row is selected to show how that goes. */
export function ResendDialog({ source, id, draft, server, onClose }: ResendProps): ReactNode {
  const { protocol, common } = useText();
  const words = protocol.resend;
  const [method, setMethod] = useState(draft.method);
  const [typed, setTyped] = useState(() => (draft.params === undefined ? "" : stringifyJson(draft.params, 2)));
  const [fault, setFault] = useState<string>();
  const [masks, setMasks] = useState<string[]>([]);
  const sending = useAction(async (params: Json | undefined, sendsMasks: boolean) => {
    const [live, canceller] = [{ serverId: server.id }, new AbortController()];
    let key = "";
    const onEvent = (sentId: number): void => {
      key = `${sentId} ${keyOf(live)}`;
      cancellers.set(key, canceller);
      onClose();
      selectionOf(live).set(sentId);
      if ("trace" in source) go({ view: "protocol" });
    };
    const input = { source, id, ...live, method, params, sendsMasks };
    const sent = call("traffic.resend", input, { signal: canceller.signal, onEvent });
    setMasks((await sent.finally(() => cancellers.delete(key))).masks);
  });
  const canSend = method !== "" && !sending.isRunning;
  const send = (sendsMasks: boolean): void => {
    try {
      if (canSend) sending.run(typed.trim() === "" ? undefined : parseJsonAsTyped(typed), sendsMasks);
    } catch (error) {
      setFault(words.notJson((error as Error).message));
    }
  };
  const actions = (
    <>
      <span className="grow muted ellipsis">{words.goesTo(visible(labelOf(server)))}</span>
      <Button onClick={onClose}>{common.cancel}</Button>
      {masks.length > 0 && <Button onClick={() => send(true)}>{words.sendMasks}</Button>}
      <Button look="primary" icon={Send} title={`${MODIFIER} Enter`} disabled={!canSend} onClick={() => send(false)}>
        {words.send}
      </Button>
    </>
  );
  return (
    <Dialog title={words.open} actions={actions} onClose={onClose}>
      <Field label={words.method}>
        {(control) => (
          <input
            {...control}
            className="mono"
            spellCheck={false}
            value={method}
            onChange={({ target }) => setMethod(target.value)}
            onKeyDown={({ key }) => key === "Enter" && send(false)}
          />
        )}
      </Field>
      <Field
        label={words.params}
        hint={draft.hasSecrets ? `${words.added} ${words.secrets}` : words.added}
        fault={fault}
      >
        {(control) => (
          <textarea
            {...control}
            className="mono"
            data-autofocus
            rows={12}
            spellCheck={false}
            value={typed}
            onChange={({ target }) => {
              setTyped(target.value);
              setFault(undefined);
              setMasks([]);
            }}
            onKeyDown={(event) => isRunKey(event) && send(false)}
          />
        )}
      </Field>
      {masks.length > 0 && (
        <Notice tone="warning" role="alert">
          <p>{words.masks}</p>
          <pre>{visible(masks.join("\n"))}</pre>
        </Notice>
      )}
      <ProblemView problem={sending.problem} />
    </Dialog>
  );
}
