import { ShieldCheck, Wrench } from "lucide-react";
import { type ReactNode, useState } from "react";
import { listAt, textAt } from "../../../../src/base/json/value.js";
import { allowlist } from "../../../../src/services/config/allowlist.js";
import { PROTOCOL_CHOICES } from "../../../../src/wire/protocol/revisions.js";
import { call } from "../../api/client.js";
import { useQuery } from "../../api/hooks.js";
import { token } from "../../api/token.js";
import { Button } from "../../kit/Button.js";
import { Checkbox } from "../../kit/inputs.js";
import { type ServerView, useListing } from "../../state/servers.js";
import { useStore } from "../../state/store.js";
import { stored } from "../../state/stored.js";
import { useText } from "../../text/index.js";
import { useChoices } from "../reports/choices.js";
import { AllowedTools, canBeAllowed } from "./AllowedTools.js";
import { CheckFrame } from "./CheckFrame.js";

export function ConformanceView({ server }: { server: ServerView }): ReactNode {
  const text = useText().checks;
  const { data: defaults } = useQuery("checks.defaults", {});
  const tools = useListing(server, "tools").data?.items ?? [];
  const [{ revision, strict }, choose] = useChoices("conformance", {
    revision: "auto",
    strict: defaults?.strict ?? false,
  });
  // Permission to call a tool is per server and launch. Ids restart with each launch, so the key identifies the launch.
  const allowedStore = stored(
    `mcpwb:allowed-tools:${useStore(token).slice(0, 6)}:${server.id}:${server.address}`,
    (value) => (Array.isArray(value) ? listAt(value).map(String) : undefined),
    "session",
  );
  const chosen = useStore(allowedStore);
  const isAllowed = chosen ? (name: string): boolean => chosen.includes(name) : allowlist(defaults?.allowTools);
  const names = new Set(tools.flatMap((tool) => textAt(tool, "name") ?? []));
  const allowTools = [...names].filter((name) => canBeAllowed(name) && isAllowed(name));
  const protocolVersion = PROTOCOL_CHOICES.find((choice) => choice === revision);
  const [isChoosing, setChoosing] = useState(false);
  return (
    <CheckFrame
      slot={{ kind: "conformance", serverId: server.id }}
      icon={ShieldCheck}
      text={text.conformanceView}
      start={
        defaults && (() => call("checks.conformance", { serverId: server.id, allowTools, protocolVersion, strict }))
      }
    >
      <Button icon={Wrench} onClick={() => setChoosing(true)}>
        {text.allowed(allowTools.length)}
      </Button>
      <select aria-label={text.revision} value={revision} onChange={({ target }) => choose({ revision: target.value })}>
        {PROTOCOL_CHOICES.map((choice) => (
          <option key={choice} value={choice}>
            {choice === "auto" || choice === "legacy" ? text.revisions[choice] : choice}
          </option>
        ))}
      </select>
      <Checkbox label={text.strict} checked={strict} onChange={({ target }) => choose({ strict: target.checked })} />
      {isChoosing && (
        <AllowedTools
          tools={tools}
          allowed={allowTools}
          onChange={allowedStore.set}
          onClose={() => setChoosing(false)}
        />
      )}
    </CheckFrame>
  );
}
