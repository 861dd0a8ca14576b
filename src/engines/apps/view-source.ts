import { type JsonObject, textAt } from "../../base/json/value.js";
import { isProblem, Problem, usageProblem } from "../../base/report/problem.js";
import { didYouMean } from "../../base/text/suggest.js";
import type { Connection } from "../../services/client/connection.js";
import { allowlist } from "../../services/config/allowlist.js";
import { parseView, VIEW_MIME_TYPE, type ViewCsp, viewOf } from "../../wire/protocol/apps.js";
import { APPS } from "../../wire/protocol/rules/apps.js";

/** All that a host needs of a server to show a tool's view. */
export interface ViewSource {
  name: string;
  tool: JsonObject;
  tools: JsonObject[];
  html: string;
  csp: ViewCsp;
}

/** A host would have nothing to show. `rule` is the server rule that says so. */
export class UnusableView extends Problem {
  constructor(
    readonly rule: "apps/uri-scheme" | "apps/resource-exists" | "apps/content-present" | "apps/mime-type",
    message: string,
  ) {
    super({ code: "bad-response", message, help: APPS[rule].help });
  }
}

/** The names of the allowed tools that have a view in the standard form. */
export function allowedViews(tools: JsonObject[], allowTools: string[] = []): string[] {
  const standard = tools.filter((tool) => (viewOf(tool)?.form ?? "chatgpt") !== "chatgpt");
  return standard.flatMap((tool) => textAt(tool, "name") ?? []).filter(allowlist(allowTools));
}

export async function readViewSource(connection: Connection, name: string, signal?: AbortSignal): Promise<ViewSource> {
  const { items: tools, problem } = await connection.list("tools");
  const tool = tools.find((each) => each.name === name);
  if (!tool && problem) throw new Problem(problem);
  const view = viewOf(tool);
  if (!tool || !view) {
    const others = allowedViews(tools, ["*"]);
    const help = didYouMean(name, others, "These have a view:") ?? "No tool names a view in _meta.ui.resourceUri.";
    throw usageProblem(tool ? `The tool "${name}" has no view.` : `The server has no tool "${name}".`, help);
  }
  if (view.form === "chatgpt") {
    throw usageProblem(
      `The view of "${name}" is in ChatGPT's older form (openai/outputTemplate), which only ChatGPT renders.`,
      "Name it in _meta.ui.resourceUri too, and replace window.openai with @modelcontextprotocol/ext-apps.",
    );
  }
  const subject = `The view of "${name}" (${view.uri})`;
  if (!view.uri.startsWith("ui://")) throw new UnusableView("apps/uri-scheme", `${subject} has no ui:// URI.`);
  const result = await connection.readResource(view.uri, { signal }).catch((error: unknown) => {
    if (!isProblem(error, "rpc-error", "capability")) throw error;
    throw new UnusableView("apps/resource-exists", `${subject} cannot be read: ${error.message}`);
  });
  const { html, csp = {}, mimeType = "none" } = parseView(result, view.uri) ?? {};
  if (html === undefined) throw new UnusableView("apps/content-present", `${subject} has neither text nor a blob.`);
  if (mimeType.replace(/[\s"]/g, "").toLowerCase() !== VIEW_MIME_TYPE)
    throw new UnusableView("apps/mime-type", `${subject} has the mimeType ${mimeType}, not ${VIEW_MIME_TYPE}.`);
  return { name, tool, tools, html, csp };
}
