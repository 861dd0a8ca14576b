import { z } from "zod";

const text = z.string();
const texts = z.array(text);

export const summaryShape = z.object({
  id: text,
  type: text,
  title: text,
  status: text,
  created: text,
  updated: text,
  path: text,
});
export const artifactShape = summaryShape.extend({ markdown: text, sections: z.record(text, text).optional() });

const sections = z.array(z.object({ key: text, title: text, prompt: text, required: z.boolean() }));
export const contractShape = z.object({
  type: text,
  title: text,
  purpose: text,
  required_sections: sections,
  optional_sections: sections,
});

const entry = z.object({
  id: text,
  kind: z.enum(["tool", "resource", "resource_template"]),
  name: text.optional(),
  uri: text.optional(),
  uri_template: text.optional(),
  description: text,
  group: text,
  active: z.boolean(),
});
const entries = z.array(entry);
const index = z.object({ tools: entries, resources: entries, resource_templates: entries, prompts: entries });

export const contextShape = z.object({
  context_document: text,
  focus: text.optional(),
  artifact_id: text.optional(),
  capability_index: index,
  sync: z.object({
    generation: z.number(),
    status: z.enum(["unchanged", "synced", "timeout_fallback"]),
    required: texts,
    observed: texts,
    timed_out: z.boolean(),
  }),
  fallback_capability_index: index.optional(),
});

export type IndexEntry = z.infer<typeof entry>;
export type CapabilityIndex = z.infer<typeof index>;
export type ContextResult = z.infer<typeof contextShape>;
