import type { Resource, ResourceTemplateType } from "@modelcontextprotocol/server";
import type { Group, Tool } from "../tool.js";
import type { Selection } from "./state.js";
import type { ListMethod } from "./sync.js";

export const CONTEXT_URI = "workbench:///context";
export const ARTIFACT_URI_PREFIX = "workbench:///artifacts/";
export const MARKDOWN = "text/markdown";

interface Offer<Listing> {
  id: string;
  group: Group;
  listing: Listing & { description: string };
}

export interface Visible {
  tools: Tool[];
  resources: Offer<Resource>[];
  templates: Offer<ResourceTemplateType>[];
}

const CONTEXT: Offer<Resource> = {
  id: "resource.context",
  group: "core",
  listing: { name: "context", uri: CONTEXT_URI, description: "The current context.", mimeType: MARKDOWN },
};

const ARTIFACTS: Offer<ResourceTemplateType> = {
  id: "template.artifacts",
  group: "artifacts",
  listing: {
    name: "artifact",
    uriTemplate: `${ARTIFACT_URI_PREFIX}{id}`,
    description: "An artifact's Markdown, by id.",
    mimeType: MARKDOWN,
  },
};

/** All that a client can see, given the context. Since 2026-07-28 no request may change a list, so nothing is hidden. */
export function visibleIn({ artifactId, server }: Selection, tools: readonly Tool[], hidesTools: boolean): Visible {
  const isSelected = { artifact: artifactId !== undefined, server: server !== undefined };
  return {
    tools: tools.filter(({ needs }) => !hidesTools || needs === undefined || isSelected[needs]),
    resources: hidesTools && artifactId !== undefined ? [CONTEXT, selectedArtifact(artifactId)] : [CONTEXT],
    templates: [ARTIFACTS],
  };
}

/** Sorted. */
export function changedLists(before: Visible, after: Visible): ListMethod[] {
  const differ = (keys: (visible: Visible) => string[]): boolean => keys(before).join() !== keys(after).join();
  const changed: ListMethod[] = [];
  if (differ(({ resources }) => resources.map(({ listing }) => listing.uri))) changed.push("resources/list");
  if (differ(({ tools }) => tools.map(({ name }) => name))) changed.push("tools/list");
  return changed;
}

function selectedArtifact(id: string): Offer<Resource> {
  const description = "The selected artifact's Markdown.";
  return {
    id: "resource.artifact.selected",
    group: "artifacts",
    listing: { name: "selected_artifact", uri: ARTIFACT_URI_PREFIX + id, description, mimeType: MARKDOWN },
  };
}
