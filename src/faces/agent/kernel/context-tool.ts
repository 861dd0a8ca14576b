import { z } from "zod";
import { ADDS, defineTool, type Tool } from "../tool.js";
import type { Kernel } from "./kernel.js";
import { contextShape } from "./shapes.js";
import { type Patch, textPatch } from "./state.js";

export const patchShape = z.strictObject({
  focus: z.string().nullable().optional().describe("What you are working on."),
  artifact_id: z
    .string()
    .nullable()
    .optional()
    .describe("Selecting one reveals artifact.update, guidance and validate."),
});

export const CONTEXT_DESCRIPTION =
  "Read or change the working context, which decides the tools that are listed. An omitted field is kept, and null clears it.";

export function patchOf({ focus, artifact_id }: z.infer<typeof patchShape>): Patch {
  return { focus: textPatch(focus), artifactId: textPatch(artifact_id) };
}

export function contextTool(kernel: Kernel): Tool {
  return defineTool({
    name: "context",
    description: CONTEXT_DESCRIPTION,
    group: "core",
    annotations: { ...ADDS, idempotentHint: true },
    input: patchShape,
    output: contextShape,
    run: async (args, call) => ({ data: kernel.result(await kernel.apply(patchOf(args), call), call) }),
  });
}
