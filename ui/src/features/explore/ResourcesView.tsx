import { Bell, BellRing, FileText } from "lucide-react";
import { createContext, type ReactNode, useContext, useMemo, useState } from "react";
import { type Json, textAt } from "../../../../src/base/json/value.js";
import { type ProblemData, problemOf } from "../../../../src/base/report/problem.js";
import { expandTemplate, templateFault, templateSchema } from "../../../../src/base/schema/arguments/uri-template.js";
import { visible } from "../../../../src/base/text/escape.js";
import type { SubscriptionView } from "../../../../src/faces/web/explore/subscriptions.js";
import { declares } from "../../../../src/wire/protocol/methods.js";
import { call } from "../../api/client.js";
import { useAction, useWatch } from "../../api/hooks.js";
import { Button, CopyButton } from "../../kit/Button.js";
import { ProblemView } from "../../kit/explanations.js";
import { Badge } from "../../kit/marks.js";
import { Notice } from "../../kit/notices.js";
import { type ServerView, useListing } from "../../state/servers.js";
import { useText } from "../../text/index.js";
import { type DetailProps, Explorer } from "./Explorer.js";
import { entriesIn, type ListEntry } from "./entries.js";
import { Request } from "./Request.js";

const Subscribed = createContext<SubscriptionView[]>([]);

export function ResourcesView({ server }: { server: ServerView }): ReactNode {
  const words = useText().explore.resources;
  const [fixed, templates] = [useListing(server, "resources"), useListing(server, "resourceTemplates")];
  const [subscriptions, setSubscriptions] = useState<SubscriptionView[]>([]);
  useWatch("subscriptions.watch", { serverId: server.id }, setSubscriptions);
  const entries = useMemo(() => {
    const listed = [...entriesIn(fixed.data, "resources"), ...entriesIn(templates.data, "resourceTemplates")];
    // Subscribed resources stay listed, even if they came from a template or have left the server's list.
    const others = subscriptions.filter(({ uri }) => !listed.some(({ item }) => item === uri));
    return [...listed, ...others.flatMap(({ uri }) => unlisted(uri) ?? [])];
  }, [fixed.data, templates.data, subscriptions]);
  const markOf = ({ item, isTemplate }: ListEntry): ReactNode => {
    if (isTemplate) return <Badge>{words.template}</Badge>;
    return (
      subscriptions.some(({ uri, problem }) => uri === item && !problem) && (
        <BellRing className="muted" role="img" aria-label={words.subscribed} />
      )
    );
  };
  return (
    <Subscribed value={subscriptions}>
      <Explorer
        kind="resources"
        icon={FileText}
        listings={[fixed, templates]}
        Detail={Resource}
        {...{ server, entries, markOf, unlisted }}
      />
    </Subscribed>
  );
}

/** A server need not list all that it can read. */
function unlisted(uri: string): ListEntry | undefined {
  const [entry] = /^[a-z][\w+.-]*:./i.test(uri) ? entriesIn({ items: [{ uri }] }, "resources") : [];
  return entry && { ...entry, isUnlisted: true };
}

function Resource(props: DetailProps): ReactNode {
  const words = useText().explore.resources;
  const { server, entry, calls } = props;
  const { item, isTemplate, definition } = entry;
  const subscriptions = useContext(Subscribed);
  const schema = useMemo(() => {
    if (!isTemplate) return undefined;
    return templateFault(item) ? { properties: {} } : templateSchema(item);
  }, [item, isTemplate]);
  const subscribing = useAction((variables: Json | undefined, isOn: boolean) =>
    call("subscriptions.set", { serverId: server.id, resource: { item, variables }, isOn }),
  );
  const expand = (variables: Json | undefined): { uri?: string; problem?: ProblemData } => {
    if (!isTemplate) return { uri: item };
    try {
      return variables === undefined ? {} : { uri: expandTemplate(item, variables) };
    } catch (error) {
      return { problem: problemOf(error) };
    }
  };
  const subscriptionOf = (uri?: string): SubscriptionView | undefined =>
    subscriptions.find((each) => each.uri === uri && !each.problem);

  const above = (variables: Json | undefined): ReactNode => {
    const { uri, problem } = expand(variables);
    return (
      <>
        {uri !== undefined && (
          <div className="row well expanded-uri">
            <output className="grow mono prose" aria-label={isTemplate ? words.expanded : "URI"} aria-live="off">
              {visible(uri)}
            </output>
            <CopyButton text={() => uri} />
          </div>
        )}
        <ProblemView problem={problem} />
      </>
    );
  };
  const below = (variables: Json | undefined): ReactNode => {
    const { uri } = expand(variables);
    const { updates = 0, updatedAt = 0 } = subscriptionOf(uri) ?? {};
    const readAt = calls?.find((row) => row.uri === uri)?.startedAt ?? 0;
    const lapse = subscriptions.find((each) => each.uri === uri)?.problem;
    return (
      <>
        <ProblemView problem={subscribing.problem} />
        {lapse && (
          <Notice tone="warning" role="status">
            {words.lapsed} {visible(lapse.message)}
          </Notice>
        )}
        {subscriptionOf(uri) && (
          <Notice tone={updatedAt > readAt ? "note" : "neutral"} role="status">
            {words.updates(updates)} {updatedAt > readAt && words.isStale}
          </Notice>
        )}
      </>
    );
  };
  const actions = (variables: Json | undefined): ReactNode => {
    if (!declares(server.info?.serverCapabilities ?? {}, "resources", "subscribe")) return null;
    const { uri } = expand(variables);
    const isOn = subscriptionOf(uri) !== undefined;
    return (
      <Button
        icon={isOn ? BellRing : Bell}
        disabled={uri === undefined}
        onClick={() => subscribing.run(variables, !isOn)}
      >
        {isOn ? words.unsubscribe : words.subscribe}
      </Button>
    );
  };
  const mimeType = textAt(definition, "mimeType");
  const badges = (
    <>
      {mimeType && <Badge>{visible(mimeType)}</Badge>}
      {entry.isUnlisted && <Badge>{words.unlisted}</Badge>}
    </>
  );
  return <Request {...props} kind="resources" {...{ schema, badges, above, actions, below }} />;
}
