import "./overview.css";
import { ListChecks, X } from "lucide-react";
import type { ReactNode } from "react";
import { call } from "../../../api/client.js";
import { useQuery } from "../../../api/hooks.js";
import { IconButton } from "../../../kit/Button.js";
import { Checkbox } from "../../../kit/inputs.js";
import type { ServerView } from "../../../state/servers.js";
import { useStore } from "../../../state/store.js";
import { asText, stored } from "../../../state/stored.js";
import { useText } from "../../../text/index.js";
import { useChoices } from "../../reports/choices.js";
import { CheckFrame } from "../CheckFrame.js";
import { useAllowedTools } from "../use-allowed-tools.js";
import { Overview } from "./Overview.js";

/** `check`: every part at one press, and one verdict. */
export function CheckView({ server }: { server: ServerView }): ReactNode {
  const { checks, overview: text } = useText();
  const { data: defaults } = useQuery("checks.defaults", { serverId: server.id });
  const { data: about } = useQuery("about", {});
  const allowed = useAllowedTools(server, "check", defaults?.allowTools);
  const [{ strict, runsSuites }, choose] = useChoices(`check ${allowed.key}`, {
    strict: defaults?.strict ?? false,
    runsSuites: defaults?.isOwnServer ?? false,
  });
  const ownBaseline = stored(`mcpwb:baseline:${about?.project}:${server.identity}`, asText);
  const baseline = useStore(ownBaseline) || undefined;
  const request = { serverId: server.id, allowTools: allowed.names, strict, runsSuites, baseline };
  return (
    <CheckFrame
      slot={{ kind: "check", serverId: server.id }}
      icon={ListChecks}
      text={text}
      start={defaults && about && (() => call("checks.whole", request))}
      show={(run) => (
        <Overview
          key={run.id}
          server={server}
          run={run}
          baseline={{ configured: defaults?.baseline, chosen: baseline, choose: ownBaseline.set }}
          onAllow={allowed.choose}
        />
      )}
    >
      {allowed.control}
      {defaults?.hasSuites && (
        <Checkbox
          label={text.runSuites}
          checked={runsSuites}
          onChange={({ target }) => choose({ runsSuites: target.checked })}
        />
      )}
      <Checkbox label={checks.strict} checked={strict} onChange={({ target }) => choose({ strict: target.checked })} />
      <span className="grow" />
      {(defaults?.baseline ?? baseline) && (
        <span className="row muted">
          {text.baseline} <code>{defaults?.baseline ?? baseline}</code>
          {!defaults?.baseline && <IconButton icon={X} label={text.dropBaseline} onClick={() => ownBaseline.set("")} />}
        </span>
      )}
    </CheckFrame>
  );
}
