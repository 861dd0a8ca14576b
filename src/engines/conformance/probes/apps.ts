import { stringifyJson, tryParseJson } from "../../../base/json/codec.js";
import { type JsonObject, listAt, textAt, valueAt } from "../../../base/json/value.js";
import type { FindingDetails } from "../../../base/report/finding.js";
import { truncate } from "../../../base/text/escape.js";
import { isVisibleTo, SKYBRIDGE_MIME_TYPE, VIEW_MIME_TYPE, viewOf } from "../../../wire/protocol/apps.js";
import { blockedAssets } from "../../../wire/protocol/view-markup.js";
import { isHttpTarget } from "../../../wire/target/target.js";
import { expectAll, skip, unexpected } from "../expect.js";
import type { Probes } from "../probe.js";
import type { ServerUnderTest } from "../server-under-test.js";
import { callTool, type ToolTrial, trials } from "../traffic/calls.js";
import { keysOf, lists, readList } from "../traffic/lists.js";
import { appTools, asPlainHost, type ReadView, readViews, toolsWithViews } from "../traffic/views.js";
import { domainFault, misplacedCsp, type Show, shapeFaults, visibilityFault } from "./view-metadata.js";

const MOST_ASSETS = 5;

/** These read each tool's view, and call no tool. */
export const VIEWS: Probes = {
  async "apps/uri-scheme"(server) {
    const tools = (await toolsWithViews(server)).filter(({ uri }) => !uri.startsWith("ui://"));
    expectAll(
      tools.map(({ definition, uri }) => ofTool(server, definition, `names ${shower(server)(uri)} as its view`)),
    );
  },

  async "apps/legacy-key"(server) {
    const older = {
      deprecated: 'names its view only in the deprecated _meta["ui/resourceUri"]',
      chatgpt: "has a view only in ChatGPT's older form (openai/outputTemplate), which other hosts do not render",
    };
    const tools = await toolsWithViews(server);
    expectAll(tools.map(({ definition, form }) => form !== "standard" && ofTool(server, definition, older[form])));
  },

  async "apps/visibility"(server) {
    const tools = (await appTools(server)).filter((tool) => valueAt(tool, "_meta", "ui") !== undefined);
    if (tools.length === 0) skip("No tool has a view or a visibility.");
    expectAll(tools.map((tool) => ofTool(server, tool, visibilityFault(tool, shower(server)))));
  },

  async "apps/resource-exists"(server) {
    const show = shower(server);
    expectAll(
      (await readViews(server)).map(({ answer, name }) => {
        // A request with no answer is the finding of another rule.
        if (!answer.response) return false;
        if (!answer.result) return { ...unexpected(answer, `the view of the tool ${show(name)}`), tool: name };
        const message = "A tool has a view, but the server does not declare resources, so no host will read it.";
        return !server.declares("resources") && { message, evidence: server.opening.evidence };
      }),
    );
  },

  async "apps/content-present"(server) {
    const read = (await readViews(server)).filter(({ answer }) => answer.result);
    if (read.length === 0) skip("No view could be read.");
    const fault = ({ content }: ReadView): string =>
      !content ? "has no contents" : content.blob === undefined ? "has neither text nor a blob" : "is not Base64";
    expectAll(read.map((view) => view.resource?.html === undefined && ofView(server, view, fault(view))));
  },

  async "apps/mime-type"(server) {
    const fault = (view: ReadView, type = view.resource?.mimeType): FindingDetails | false => {
      const has = type === undefined ? "has no mimeType" : `has the mimeType ${shower(server)(type)}`;
      if (type === SKYBRIDGE_MIME_TYPE) return ofView(server, view, `${has}, of ChatGPT's older form`);
      if (type?.replace(/[\s"]/g, "").toLowerCase() !== VIEW_MIME_TYPE) return ofView(server, view, has);
      return type !== VIEW_MIME_TYPE && ofView(server, view, `${has}, and hosts compare it exactly`, "warning");
    };
    expectAll((await standardViews(server)).map((view) => fault(view)));
  },

  async "apps/html-document"(server) {
    expectAll(
      (await pages(server)).map(([view, html]) => {
        const kind = notHtml(html.trim());
        if (kind) return ofView(server, view, `is ${kind}`);
        const isWhole = /<!doctype\s+html|<html[\s>]/i.test(html);
        return !isWhole && ofView(server, view, "is a fragment, with neither a doctype nor <html>", "warning");
      }),
    );
  },

  async "apps/listed-mime-type"(server) {
    const [views, listings] = [await standardViews(server), await listedViews(server)];
    const listed = views.filter(({ uri }) => listings.has(uri));
    if (listed.length === 0) skip("The server lists none of its views.");
    expectAll(
      listed.map((view) => {
        const type = textAt(listings.get(view.uri), "mimeType");
        // Where the content has the same wrong type, there is one cause.
        if (type === VIEW_MIME_TYPE || view.resource?.mimeType !== VIEW_MIME_TYPE) return false;
        const text = type === undefined ? "is listed with no mimeType" : `is listed as ${shower(server)(type)}`;
        return { ...ofView(server, view, text), evidence: [entry(server, "listed", listings.get(view.uri))] };
      }),
    );
  },

  async "apps/meta-shape"(server) {
    const views = await standardViews(server);
    expectAll(views.flatMap((view) => shapeFaults(view, shower(server)).map((text) => ofView(server, view, text))));
  },

  async "apps/meta-misplaced"(server) {
    const [views, listings] = [await standardViews(server), await listedViews(server)];
    expectAll(
      views.map((view) => {
        const text = misplacedCsp(view, listings.get(view.uri));
        return text !== false && ofView(server, view, text);
      }),
    );
  },

  async "apps/domain"(server) {
    const { target } = server.finder;
    expectAll(
      (await standardViews(server)).map((view) => {
        const domain = view.resource?.domain;
        if (domain === undefined) return false;
        const { text, level } = domainFault(domain, isHttpTarget(target) ? target.url : undefined, shower(server));
        return ofView(server, view, text, level);
      }),
    );
  },

  async "apps/assets-declared"(server) {
    const [views, listings] = [await pages(server), await listedViews(server)];
    expectAll(
      views.flatMap(([view, html]) => {
        const isExplained = misplacedCsp(view, listings.get(view.uri)) !== false;
        const blocked = blockedAssets(html, view.resource?.csp ?? {}).filter(({ list }) => !(list && isExplained));
        return blocked.slice(0, MOST_ASSETS).map(({ url, list }) => {
          const why = list ? `whose origin is not in csp.${list}` : "a relative URL, which does not load in a host";
          return ofView(server, view, `loads ${shower(server)(url)}, ${why}`);
        });
      }),
    );
  },
};

/** These need a tool's result, or a connection of their own. */
export const DEGRADATION: Probes = {
  async "apps/result-content"(server) {
    expectAll(
      (await successes(server)).map(({ name, answer }) => {
        const message = `${answer.what} returned nothing in content, so only its view has the result.`;
        return !hasContent(answer.result) && { message, tool: name, evidence: answer.evidence };
      }),
    );
  },

  async "apps/text-fallback"(server) {
    const tried = (await successes(server)).filter(({ answer }) => hasContent(answer.result));
    if (tried.length === 0) skip("No tool with a view returned content.");
    const failed = await asPlainHost(server, async () => {
      const names = keysOf("tools", (await readList(server, "tools")).items);
      const listed = tried.filter(({ name }) => names.includes(name));
      if (listed.length === 0) skip("No such tool is listed for a host without the extension.");
      const all: ToolTrial[] = [];
      for (const tool of listed) all.push({ ...tool, answer: await callTool(server, tool) });
      return all.filter(({ answer: { result } }) => !(isSuccess(result) && hasContent(result)));
    });
    const faults: FindingDetails[] = [];
    for (const tool of failed) {
      // A second call may fail for any host, as when the first took a name.
      if (!isSuccess((await callTool(server, tool)).result)) continue;
      const message = `${tool.answer.what} gives a result only to a host that declares the extension.`;
      faults.push({ message, tool: tool.name, evidence: tool.answer.evidence });
    }
    expectAll(faults);
  },

  async "apps/capability-checked"(server) {
    const hidden = keysOf(
      "tools",
      (await appTools(server)).filter((tool) => !isVisibleTo("model", tool) && isVisibleTo("app", tool)),
    );
    if (hidden.length === 0) skip("No tool is hidden from the model.");
    const { items } = await asPlainHost(server, () => readList(server, "tools"));
    const exposed = items.filter(({ name }) => hidden.includes(String(name)));
    expectAll(exposed.map((tool) => ofTool(server, tool, "is for views only, yet is listed for a plain host")));
  },
};

/** The views that were read, but for those of ChatGPT's older form, which has rules of its own. */
async function standardViews(server: ServerUnderTest): Promise<ReadView[]> {
  const views = (await readViews(server)).filter(({ form, content }) => form !== "chatgpt" && content);
  return views.length > 0 ? views : skip("No view of the standard form could be read.");
}

async function pages(server: ServerUnderTest): Promise<[ReadView, html: string][]> {
  const all = (await standardViews(server)).flatMap((view): [ReadView, string][] =>
    view.resource?.html === undefined ? [] : [[view, view.resource.html]],
  );
  return all.length > 0 ? all : skip("No view has any content.");
}

async function listedViews(server: ServerUnderTest): Promise<Map<string | undefined, JsonObject>> {
  return new Map((await lists(server)).resources.items.map((item) => [textAt(item, "uri"), item]));
}

async function successes(server: ServerUnderTest): Promise<ToolTrial[]> {
  await toolsWithViews(server);
  const tried = (await trials(server)).filter(
    ({ definition, answer }) => viewOf(definition) && isSuccess(answer.result),
  );
  return tried.length > 0 ? tried : skip("No allowed tool with a view returned a result.");
}

function isSuccess(result: JsonObject | undefined): boolean {
  return result !== undefined && result.isError !== true && (result.resultType ?? "complete") === "complete";
}

function hasContent(result: JsonObject | undefined): boolean {
  return listAt(result, "content").some((block) => textAt(block, "text")?.trim() !== "");
}

function notHtml(text: string): string | false {
  if (text === "") return "empty";
  if (/^https?:\/\/\S+$/.test(text)) return "a URL, not the page itself";
  if (tryParseJson(text) !== undefined) return "JSON, not HTML";
  return !/<[a-z!]/i.test(text) && "text with no markup";
}

function shower({ settings: { redactor } }: ServerUnderTest, longest = 120): Show {
  return (value) => truncate(stringifyJson(redactor.json(value ?? null)), longest);
}

function entry(server: ServerUnderTest, label: string, value: JsonObject | undefined): { label: string; text: string } {
  return { label, text: shower(server, 700)(value) };
}

function ofTool(server: ServerUnderTest, { name, _meta }: JsonObject, text: string | false): FindingDetails | false {
  const evidence = [entry(server, "listed", { name, _meta })];
  return text !== false && { message: `The tool ${shower(server)(name)} ${text}.`, tool: textAt(name), evidence };
}

function ofView(
  server: ServerUnderTest,
  view: ReadView,
  text: string,
  level?: FindingDetails["level"],
): FindingDetails {
  const { uri, name, content, answer } = view;
  // The page comes last, since it would push all else out of the quotation.
  const { text: html, blob, ...rest } = content ?? {};
  const evidence = content ? [entry(server, "arrived", { ...rest, text: html, blob })] : answer.evidence;
  return { message: `The view ${shower(server)(uri)} ${text}.`, tool: name, evidence, level };
}
