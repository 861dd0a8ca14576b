import { singleLine } from "../../../engines/artifacts/edit.js";
import { ArtifactError } from "../../../engines/artifacts/errors.js";
import { type ArtifactStore, summaryOf } from "../../../engines/artifacts/store.js";
import type { Tool } from "../tool.js";
import type { CapabilityIndex, IndexEntry } from "./shapes.js";
import type { State } from "./state.js";
import { ARTIFACT_URI_PREFIX, type Visible } from "./visibility.js";

/** The index of visible capabilities. Tools that are in `all` but not visible are marked inactive. */
export function capabilityIndex(
  { tools, resources, templates }: Visible,
  all: readonly Tool[] = tools,
): CapabilityIndex {
  return {
    tools: sorted(
      all.map((tool) => {
        const { name, description, group } = tool;
        return { id: `tool.${name}`, kind: "tool", name, description, group, active: tools.includes(tool) };
      }),
    ),
    resources: sorted(
      resources.map(({ id, group, listing: { uri, description } }) => ({
        id,
        kind: "resource",
        uri,
        description,
        group,
        active: true,
      })),
    ),
    resource_templates: sorted(
      templates.map(({ id, group, listing: { uriTemplate, description } }) => ({
        id,
        kind: "resource_template",
        uri_template: uriTemplate,
        description,
        group,
        active: true,
      })),
    ),
    prompts: [],
  };
}

export function contextDocument(state: State, visible: Visible, store: ArtifactStore, hasServers: boolean): string {
  const { version, focus, artifactId, server } = state;
  const { tools, resources, resource_templates } = capabilityIndex(visible);
  const blocks = [
    "# Workbench Context",
    "## State",
    bullets({ version: String(version), focus, artifact_id: artifactId, ...(hasServers && { server: server?.label }) }),
    "## Active Capabilities",
    [...tools, ...resources, ...resource_templates].map((entry) => `- ${entry.kind} \`${nameOf(entry)}\``).join("\n"),
    ...(artifactId === undefined ? [] : ["## Selected Artifact", bullets(factsOf(artifactId, store))]),
  ];
  return `${blocks.join("\n\n")}\n`;
}

/** The file may have gone since it was selected, and the context must stay readable. */
function factsOf(id: string, store: ArtifactStore): Record<string, string> {
  const resource = ARTIFACT_URI_PREFIX + id;
  try {
    const { title, type, status } = summaryOf(store.peek(id));
    return { title, type, status, resource };
  } catch (error) {
    if (error instanceof ArtifactError) return { resource, problem: `${error.title}. ${error.message}` };
    throw error;
  }
}

function bullets(facts: Record<string, string | undefined>): string {
  return Object.entries(facts)
    .map(([name, value]) => `- ${name}: ${singleLine(value ?? "") || "none"}`)
    .join("\n");
}

function nameOf({ name, uri, uri_template }: IndexEntry): string {
  return name ?? uri ?? uri_template ?? "";
}

function sorted(entries: IndexEntry[]): IndexEntry[] {
  return entries.sort((a, b) => (nameOf(a) < nameOf(b) ? -1 : 1));
}
