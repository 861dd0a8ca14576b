import { Wrench } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { objectAt, textAt, valueAt } from "../../../../src/base/json/value.js";
import { viewOf, visibilityOf } from "../../../../src/wire/protocol/apps.js";
import { Badge, type Tone } from "../../kit/marks.js";
import { type ServerView, useListing } from "../../state/servers.js";
import { useText } from "../../text/index.js";
import { type DetailProps, Explorer } from "./Explorer.js";
import { entriesIn } from "./entries.js";
import { Request } from "./Request.js";

const ANY_OBJECT = { type: "object" };
const HINTS = {
  readOnlyHint: "good",
  destructiveHint: "error",
  idempotentHint: "neutral",
  openWorldHint: "neutral",
} satisfies Record<string, Tone>;

export function ToolsView({ server }: { server: ServerView }): ReactNode {
  const tools = useListing(server, "tools");
  const entries = useMemo(() => entriesIn(tools.data, "tools"), [tools.data]);
  return <Explorer server={server} kind="tools" icon={Wrench} listings={[tools]} entries={entries} Detail={Tool} />;
}

function Tool(props: DetailProps): ReactNode {
  const {
    apps,
    explore: { tools },
  } = useText();
  const { definition } = props.entry;
  const claimed = (Object.keys(HINTS) as (keyof typeof HINTS)[]).filter(
    (hint) => valueAt(definition, "annotations", hint) === true,
  );
  const [only, other] = visibilityOf(definition);
  const badges = (
    <>
      {claimed.map((hint) => (
        <Badge key={hint} tone={HINTS[hint]} title={tools.hintHelp}>
          {tools.hints[hint]}
        </Badge>
      ))}
      {textAt(definition, "execution", "taskSupport") === "required" && <Badge>{tools.task}</Badge>}
      {viewOf(definition) && <Badge tone="note">{apps.hasView}</Badge>}
      {only && !other && <Badge>{apps.onlyFor[only]}</Badge>}
    </>
  );
  return <Request {...props} kind="tools" schema={objectAt(definition, "inputSchema") ?? ANY_OBJECT} badges={badges} />;
}
