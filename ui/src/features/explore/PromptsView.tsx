import { MessageSquareText } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { promptSchema } from "../../../../src/base/schema/arguments/prompt.js";
import { type ServerView, useListing } from "../../state/servers.js";
import { type DetailProps, Explorer } from "./Explorer.js";
import { entriesIn } from "./entries.js";
import { Request } from "./Request.js";

export function PromptsView({ server }: { server: ServerView }): ReactNode {
  const prompts = useListing(server, "prompts");
  const entries = useMemo(() => entriesIn(prompts.data, "prompts"), [prompts.data]);
  return (
    <Explorer
      server={server}
      kind="prompts"
      icon={MessageSquareText}
      listings={[prompts]}
      entries={entries}
      Detail={Prompt}
    />
  );
}

function Prompt(props: DetailProps): ReactNode {
  const { definition } = props.entry;
  const schema = useMemo(() => promptSchema(definition), [definition]);
  return <Request {...props} kind="prompts" schema={schema} />;
}
