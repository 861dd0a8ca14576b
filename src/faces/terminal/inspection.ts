import { entriesOf, type JsonObject, objectAt, textAt } from "../../base/json/value.js";
import { indent, oneLine } from "../../base/text/escape.js";
import type { InspectedList, Inspection } from "../../engines/explore/inspect.js";
import { clip, printableLine } from "../../services/reporters/common/printable.js";
import { drawProblem } from "../../services/reporters/terminal/explanation.js";
import type { Style } from "../../services/reporters/terminal/style.js";
import { claimsDestructive, claimsReadOnly } from "../../wire/protocol/annotations.js";
import { AUDIENCES, viewOf, visibilityOf } from "../../wire/protocol/apps.js";
import { declares, LIST_NAMES } from "../../wire/protocol/methods.js";
import { promptParameters, toolParameters } from "./signature.js";

const CAPABILITIES = ["tools", "resources", "prompts", "completions", "logging"];

export function drawInspection(inspection: Inspection, style: Style): string {
  const { serverInfo, protocolVersion, transport, serverInstructions, serverCapabilities } = inspection;
  const text = style.messages.explore;
  const name = printableLine(textAt(serverInfo, "name") ?? text.unnamed, 100);
  const sections = [
    `${style.bold(name)} ${printableLine(textAt(serverInfo, "version") ?? "", 40)}\n${text.protocol} ${protocolVersion} · ${transport}`,
    serverInstructions && `${style.bold(text.instructions)}\n${indent(clip(serverInstructions.trim(), 4000), "  ")}`,
    [style.bold(text.capabilities), ...drawCapabilities(serverCapabilities, style)].join("\n"),
    ...[...LIST_NAMES, "skills" as const].map((list) => drawList(list, inspection, style)),
  ];
  return sections.filter(Boolean).join("\n\n");
}

function drawCapabilities(capabilities: JsonObject, style: Style): string[] {
  return [...new Set([...CAPABILITIES, ...Object.keys(capabilities)])].flatMap((name) => {
    const features = entriesOf(objectAt(capabilities, name) ?? {}).flatMap(([key, value]) =>
      value === false ? [] : key,
    );
    if (!declares(capabilities, name)) return style.dim(`  ○ ${printableLine(name, 60)}`);
    if (features.length === 0 && !CAPABILITIES.includes(name)) return [];
    const details = features.length > 0 ? ` ${style.dim(`(${printableLine(features.join(", "), 200)})`)}` : "";
    return `  ${style.green("✓")} ${printableLine(name, 60)}${details}`;
  });
}

export function drawList(list: InspectedList, inspection: Inspection, style: Style): string | false {
  const text = style.messages.explore;
  const [items = [], problem] = [inspection[list], inspection.incomplete?.[list]];
  const isDeclared =
    list === "skills"
      ? inspection.skills !== undefined
      : list !== "resourceTemplates" && declares(inspection.serverCapabilities, list);
  if (items.length === 0 && !problem && !isDeclared) return false;
  const count = [inspection[list] && String(items.length), problem && style.red(text.incomplete)]
    .filter(Boolean)
    .join(", ");
  const lines = items.map((item) => {
    const described = list === "skills" ? item.frontmatter : item;
    const description = printableLine(oneLine(textAt(described, "description") ?? ""), Math.max(40, style.columns - 8));
    const details = [description && style.dim(description), list === "tools" && drawApp(item, style)];
    return [`  ${drawEntry(list, item, style)}`, ...details.filter(Boolean)].join("\n      ");
  });
  return [
    `${style.bold(text.lists[list])} (${count})`,
    ...lines,
    ...(problem ? [indent(drawProblem(problem, style), "  ")] : []),
  ].join("\n");
}

function drawApp(tool: JsonObject, style: Style): string | false {
  const text = style.messages.explore;
  const [view, audiences] = [viewOf(tool), visibilityOf(tool)];
  const visibility = text.visibleTo[audiences.join() as keyof typeof text.visibleTo];
  if (!view) return audiences.length < AUDIENCES.length && visibility;
  const where = `${text.view} ${style.cyan(printableLine(view.uri, 400))} ${text.viewForms[view.form]}`;
  return `${where.trimEnd()} · ${visibility}`;
}

function drawEntry(list: InspectedList, item: JsonObject, style: Style): string {
  const text = style.messages.explore;
  const name = printableLine(textAt(list === "skills" ? item.frontmatter : item, "name") ?? "", 200);
  if (list === "skills") return `${style.cyan(printableLine(textAt(item, "uri") ?? "", 400))}  ${name}`.trimEnd();
  if (list === "resources" || list === "resourceTemplates") {
    const uri = printableLine(textAt(item, "uri") ?? textAt(item, "uriTemplate") ?? "", 400);
    return `${style.cyan(uri)}  ${name} ${style.dim(printableLine(textAt(item, "mimeType") ?? "", 60))}`.trimEnd();
  }
  const parameters = list === "tools" ? toolParameters(item.inputSchema) : promptParameters(item);
  const tag = claimsDestructive(item)
    ? style.red(`[${text.destructive}]`)
    : claimsReadOnly(item)
      ? style.green(`[${text.readOnly}]`)
      : "";
  return `${style.cyan(name)}(${printableLine(parameters.join(", "), 1000)}) ${tag}`.trimEnd();
}
