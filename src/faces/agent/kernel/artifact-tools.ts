import { z } from "zod";
import { issuesOf, nextSteps, requireContract, TYPE_NAMES } from "../../../engines/artifacts/contract.js";
import { bodiesOf, fieldOf } from "../../../engines/artifacts/document.js";
import type { ArtifactFile } from "../../../engines/artifacts/file.js";
import { summaryOf } from "../../../engines/artifacts/store.js";
import { ADDS, defineTool, READS, type Tool } from "../tool.js";
import type { Kernel } from "./kernel.js";
import { artifactShape, contextShape, contractShape, summaryShape } from "./shapes.js";

const text = z.string();
const selectedId = text.optional().describe("By default the selected artifact.");

export function artifactTools(kernel: Kernel): Tool[] {
  const { store } = kernel;
  return [
    defineTool({
      name: "artifact.begin",
      description:
        "Create a Markdown document in the project, such as a plan or a decision, with the empty sections of its type.",
      group: "artifacts",
      annotations: ADDS,
      input: z.strictObject({
        type: text.describe(`One of: ${TYPE_NAMES.join(", ")}.`),
        title: text.describe("Its heading."),
        status: text.optional().describe("Free text. By default draft."),
        focus: text.optional().describe("What it is about."),
        select: z.boolean().optional().describe("Also select it, for editing."),
      }),
      output: z.object({ artifact: artifactShape, context: contextShape.optional() }),
      async run({ select, ...beginning }, call) {
        const file = store.begin(beginning);
        const artifact = { ...summaryOf(file), markdown: file.document.text };
        if (!select) return { data: { artifact } };
        const sync = await kernel.apply({ artifactId: file.id, focus: beginning.focus?.trim() || undefined }, call);
        return { data: { artifact, context: kernel.result(sync, call) } };
      },
    }),
    defineTool({
      name: "artifact.list",
      description: "List the project's artifacts, the latest first, and any file that has a problem.",
      group: "artifacts",
      annotations: READS,
      input: z.strictObject({}),
      output: z.object({ artifacts: z.array(summaryShape), problems: z.array(z.object({ file: text, issue: text })) }),
      run: () => ({ data: store.list() }),
    }),
    defineTool({
      name: "artifact.get",
      description: "Read one artifact: its whole Markdown, and its sections by key.",
      group: "artifacts",
      annotations: READS,
      input: z.strictObject({ artifact_id: text.describe("From artifact.list.") }),
      output: artifactShape,
      run: ({ artifact_id }) => ({ data: whole(store.get(artifact_id.trim())) }),
    }),
    defineTool({
      name: "artifact.update",
      description: "Replace an artifact's title, status or whole sections. The rest of the file stays as it is.",
      group: "artifacts",
      needs: "artifact",
      annotations: { ...ADDS, destructiveHint: true },
      input: z.strictObject({
        artifact_id: selectedId,
        title: text.optional().describe("The new title."),
        status: text.optional().describe("The new status, as free text."),
        set_sections: z
          .record(text, text)
          .optional()
          .describe("Markdown bodies by key. A new key adds a section. Use ### for headings."),
        clear_section: z.array(text).optional().describe("Keys of sections to empty."),
      }),
      output: artifactShape,
      async run({ artifact_id, title, status, set_sections: set, clear_section: clear }) {
        return { data: whole(await store.update(kernel.artifactId(artifact_id), { title, status, set, clear })) };
      },
    }),
    defineTool({
      name: "artifact.guidance",
      description: "Say what a type of artifact is for, what goes in each section, and which are still to be filled.",
      group: "artifacts",
      needs: "artifact",
      worksUnselected: ({ artifact_id, type }) => !artifact_id?.trim() && Boolean(type?.trim()),
      annotations: READS,
      input: z.strictObject({
        artifact_id: selectedId,
        type: text.optional().describe("A type, in place of an artifact."),
      }),
      output: z.object({ artifact_id: text.optional(), contract: contractShape, next: z.array(text) }),
      run({ artifact_id, type = "" }) {
        const file = type.trim() && !artifact_id?.trim() ? undefined : store.peek(kernel.artifactId(artifact_id));
        const contract = requireContract(file ? fieldOf(file.document, "type") : type);
        return { data: { artifact_id: file?.id, contract, next: nextSteps(contract, file?.document) } };
      },
    }),
    defineTool({
      name: "artifact.validate",
      description: "Check that an artifact has its front matter, and a body in each required section.",
      group: "artifacts",
      needs: "artifact",
      annotations: READS,
      input: z.strictObject({ artifact_id: selectedId }),
      output: z.object({ artifact_id: text, valid: z.boolean(), issues: z.array(text) }),
      run({ artifact_id }) {
        const { id, document } = store.peek(kernel.artifactId(artifact_id));
        const issues = issuesOf(document);
        return { data: { artifact_id: id, valid: issues.length === 0, issues } };
      },
    }),
  ];
}

function whole(file: ArtifactFile): z.input<typeof artifactShape> {
  return { ...summaryOf(file), markdown: file.document.text, sections: Object.fromEntries(bodiesOf(file.document)) };
}
