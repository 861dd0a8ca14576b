import { Grid3x3 } from "lucide-react";
import type { ReactNode } from "react";
import { call } from "../../api/client.js";
import { useQuery } from "../../api/hooks.js";
import { Checkbox } from "../../kit/inputs.js";
import type { ServerView } from "../../state/servers.js";
import { useText } from "../../text/index.js";
import { useChoices, wholeNumberIn } from "../reports/choices.js";
import { CheckFrame } from "./CheckFrame.js";

export function LintView({ server }: { server: ServerView }): ReactNode {
  const text = useText().checks;
  const { data: defaults } = useQuery("checks.defaults", {});
  const [{ hasModes, name, budget, strict }, choose] = useChoices(`lint ${server.identity}`, {
    hasModes: false as boolean,
    name: "",
    budget: "",
    strict: defaults?.strict ?? false,
  });
  const { value: maxTokens, isFaulty } = wholeNumberIn(budget);
  const options = { hosts: [hasModes ? "all" : "default"], serverName: name.trim() || undefined, maxTokens, strict };
  return (
    <CheckFrame
      slot={{ kind: "lint", serverId: server.id }}
      icon={Grid3x3}
      text={text.lintView}
      start={defaults && !isFaulty ? () => call("checks.lint", { serverId: server.id, ...options }) : undefined}
    >
      <input
        aria-label={text.serverName}
        placeholder={text.serverName}
        title={text.serverNameHelp}
        value={name}
        onChange={({ target }) => choose({ name: target.value })}
      />
      <input
        aria-label={text.budget}
        placeholder={text.budget}
        inputMode="numeric"
        aria-invalid={isFaulty}
        value={budget}
        onChange={({ target }) => choose({ budget: target.value })}
      />
      {isFaulty && (
        <span className="toned" data-tone="error" role="alert">
          {text.wholeNumber}
        </span>
      )}
      <Checkbox label={text.modes} checked={hasModes} onChange={({ target }) => choose({ hasModes: target.checked })} />
      <Checkbox label={text.strict} checked={strict} onChange={({ target }) => choose({ strict: target.checked })} />
    </CheckFrame>
  );
}
