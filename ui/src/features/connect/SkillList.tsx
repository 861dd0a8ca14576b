import type { ReactNode } from "react";
import { type JsonObject, textAt } from "../../../../src/base/json/value.js";
import { visible } from "../../../../src/base/text/escape.js";
import { useQuery } from "../../api/hooks.js";
import { ProblemView } from "../../kit/explanations.js";
import { JsonView } from "../../kit/JsonView.js";
import { LongText } from "../../kit/LongText.js";
import type { ServerView } from "../../state/servers.js";
import { useText } from "../../text/index.js";

const MOST_SHOWN = 200;

export function SkillList({ server }: { server: ServerView }): ReactNode {
  const { connect } = useText();
  const { data, problem } = useQuery(
    "skills.list",
    { serverId: server.id },
    { isPaused: server.state !== "connected" },
  );
  const skills = data?.items ?? [];
  return (
    <>
      <ProblemView problem={problem ?? data?.problem} />
      {data && !data.problem && skills.length === 0 && <p className="muted">{connect.noSkills}</p>}
      {skills.slice(0, MOST_SHOWN).map((skill, index) => (
        <Skill key={index} skill={skill} />
      ))}
      {skills.length > MOST_SHOWN && <p className="muted">{connect.moreSkills(skills.length - MOST_SHOWN)}</p>}
    </>
  );
}

function Skill({ skill }: { skill: JsonObject }): ReactNode {
  const { connect } = useText();
  const { resources } = skill;
  return (
    <div className="skill">
      <p>
        <b>{visible(textAt(skill, "frontmatter", "name") ?? "")}</b>{" "}
        <code className="muted">{visible(textAt(skill, "uri") ?? "")}</code>
      </p>
      <p>
        <LongText text={textAt(skill, "frontmatter", "description") ?? ""} length={400} />
      </p>
      <details className="connect-fold">
        <summary>{Array.isArray(resources) ? connect.skillFiles(resources.length) : "JSON"}</summary>
        <JsonView value={skill} isBoxed />
      </details>
    </div>
  );
}
