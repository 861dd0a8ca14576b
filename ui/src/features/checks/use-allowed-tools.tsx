import { Wrench } from "lucide-react";
import { type ReactNode, useState } from "react";
import { listAt, textAt } from "../../../../src/base/json/value.js";
import { allowlist } from "../../../../src/services/config/allowlist.js";
import { token } from "../../api/token.js";
import { Button } from "../../kit/Button.js";
import { type ServerView, useListing } from "../../state/servers.js";
import { useStore } from "../../state/store.js";
import { stored } from "../../state/stored.js";
import { useText } from "../../text/index.js";
import { AllowedTools, canBeAllowed } from "./AllowedTools.js";

interface Permission {
  /** Names this server in this launch, for which alone a permission holds. Ids restart with each launch. */
  key: string;
  names: string[];
  /** A button that says how many, with its dialog. */
  control: ReactNode;
  choose(): void;
}

/** The tools that a view may call, at first the config's. Each view asks for itself, since only Check fuzzes them. */
export function useAllowedTools(server: ServerView, view: "check" | "conformance", configured?: string[]): Permission {
  const { checks, overview } = useText();
  const tools = useListing(server, "tools").data?.items ?? [];
  const key = `${useStore(token).slice(0, 6)}:${server.id}:${server.identity}`;
  const store = stored(
    `mcpwb:allowed-tools:${view}:${key}`,
    (value) => (Array.isArray(value) ? listAt(value).map(String) : undefined),
    "session",
  );
  const chosen = useStore(store);
  const isAllowed = chosen ? (name: string): boolean => chosen.includes(name) : allowlist(configured);
  const listed = new Set(tools.flatMap((tool) => textAt(tool, "name") ?? []));
  const names = [...listed].filter((name) => canBeAllowed(name) && isAllowed(name));
  const [isChoosing, setChoosing] = useState(false);
  const choose = (): void => setChoosing(true);
  const control = (
    <>
      <Button icon={Wrench} onClick={choose}>
        {checks.allowed(names.length)}
      </Button>
      {isChoosing && (
        <AllowedTools
          help={view === "check" ? overview.allowHelp : checks.allowHelp}
          tools={tools}
          allowed={names}
          onChange={store.set}
          onClose={() => setChoosing(false)}
        />
      )}
    </>
  );
  return { key, names, control, choose };
}
