import { STATELESS } from "../revisions.js";
import { icons, named } from "./common.js";
import {
  all,
  anyObject,
  flag,
  formatted,
  ifObject,
  listOf,
  mapOf,
  object,
  required,
  since,
  text,
  under,
} from "./shape.js";
import { isMetaKey, uriFault } from "./syntax.js";

export const implementation = object({
  ...named,
  version: required(text),
  description: since("2025-11-25", text),
  websiteUrl: since("2025-11-25", formatted(uriFault)),
  icons,
});

const extensionIds = ifObject((extensions, walk) => {
  for (const id of Object.keys(extensions)) {
    if (!id.includes("/") || !isMetaKey(id)) walk.fault("is not named as prefix/name", [...walk.steps, id]);
  }
});

const tasks = object({ list: anyObject, cancel: anyObject, requests: object({ tools: object({ call: anyObject }) }) });

const capabilities = object({
  tools: object({ listChanged: flag }),
  resources: object({ listChanged: flag, subscribe: flag }),
  prompts: object({ listChanged: flag }),
  logging: anyObject,
  completions: since("2025-03-26", anyObject),
  experimental: mapOf(anyObject),
  tasks: { shape: tasks, since: "2025-11-25", until: "2025-11-25" },
  extensions: since(STATELESS, all(mapOf(anyObject), under("versioning/extension-ids", extensionIds))),
});

export const initializeResult = object({
  protocolVersion: required(text),
  capabilities: required(capabilities),
  serverInfo: required(implementation),
  instructions: text,
});

export const discoverResult = object({
  supportedVersions: required(listOf(text)),
  capabilities: required(capabilities),
  instructions: text,
});
