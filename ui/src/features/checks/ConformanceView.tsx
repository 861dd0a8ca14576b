import { ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { PROTOCOL_CHOICES } from "../../../../src/wire/protocol/revisions.js";
import { call } from "../../api/client.js";
import { useQuery } from "../../api/hooks.js";
import { Checkbox } from "../../kit/inputs.js";
import type { ServerView } from "../../state/servers.js";
import { useText } from "../../text/index.js";
import { useChoices } from "../reports/choices.js";
import { CheckFrame } from "./CheckFrame.js";
import { useAllowedTools } from "./use-allowed-tools.js";

export function ConformanceView({ server }: { server: ServerView }): ReactNode {
  const text = useText().checks;
  const { data: defaults } = useQuery("checks.defaults", {});
  const [{ revision, strict }, choose] = useChoices("conformance", {
    revision: "auto",
    strict: defaults?.strict ?? false,
  });
  const { names: allowTools, control } = useAllowedTools(server, "conformance", defaults?.allowTools);
  const protocolVersion = PROTOCOL_CHOICES.find((choice) => choice === revision);
  return (
    <CheckFrame
      slot={{ kind: "conformance", serverId: server.id }}
      icon={ShieldCheck}
      text={text.conformanceView}
      start={
        defaults && (() => call("checks.conformance", { serverId: server.id, allowTools, protocolVersion, strict }))
      }
    >
      {control}
      <select aria-label={text.revision} value={revision} onChange={({ target }) => choose({ revision: target.value })}>
        {PROTOCOL_CHOICES.map((choice) => (
          <option key={choice} value={choice}>
            {choice === "auto" || choice === "legacy" ? text.revisions[choice] : choice}
          </option>
        ))}
      </select>
      <Checkbox label={text.strict} checked={strict} onChange={({ target }) => choose({ strict: target.checked })} />
    </CheckFrame>
  );
}
