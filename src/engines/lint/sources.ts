import type { Source } from "../../base/report/host-matrix.js";

const READ_IN = "2026-12";
// Age is counted from the reading and not by the clock, so that a release gives the same verdicts on any day.
const A_YEAR_BEFORE = READ_IN.replace(/^\d+/, (year) => String(Number(year) - 1));

const documentation = (url: string): Source => ({ url, basis: "documentation", date: READ_IN });
const code = (path: string, date = READ_IN): Source => ({ url: `https://github.com/${path}`, basis: "code", date });

/** The versions are those that test/interop/hosts.test.ts runs. */
function observed(host: string, repository: string): Source {
  return { url: `https://github.com/${repository}`, basis: "observation", host, date: READ_IN };
}

/** An issue that a user filed on GitHub. */
export function userReport(repository: string, issue: number, date = READ_IN): Source {
  const url = `https://github.com/${repository}/issues/${issue}`;
  return { url, basis: "report", date, ...(date < A_YEAR_BEFORE && { isOld: true }) };
}

const GEMINI_CLI = "google-gemini/gemini-cli/blob/5411f113cafae26161b4969b0237b8e1e024e2c2";
const COPILOT = "microsoft/vscode-copilot-chat/blob/31acd00a86424e2ee6e980e54919cf31fbf88030/src";
const BEDROCK = "https://docs.aws.amazon.com/bedrock/latest/APIReference";

export const SOURCES = {
  anthropicTools: documentation("https://platform.claude.com/docs/agents-and-tools/tool-use/define-tools"),
  anthropicStrict: documentation(
    "https://platform.claude.com/docs/en/build-with-claude/structured-outputs/schema-rules",
  ),
  anthropicStrictSize: documentation("https://platform.claude.com/docs/en/build-with-claude/structured-outputs"),
  anthropicSdk: code(
    "anthropics/anthropic-sdk-python/blob/052d9dd9271d6ddf3f6640b105e410f1c2e2690e/src/anthropic/types/tool_param.py",
  ),
  claudeCode: documentation("https://code.claude.com/docs/en/mcp"),
  claudeCodeRun: observed("Claude Code 2.1.358", "anthropics/claude-code"),
  codexRun: observed("Codex 0.177.3", "openai/codex"),
  geminiCliRun: observed("Gemini CLI 0.72.0", "google-gemini/gemini-cli"),
  opencodeRun: observed("opencode 1.19.5", "anomalyco/opencode"),
  claudeCodeChanges: documentation(
    "https://github.com/anthropics/claude-code/blob/5cfc0a1905ce0c0a9bd81d8a90fe6b62ff614357/CHANGELOG.md",
  ),
  openaiSdk: code("openai/openai-python/blob/main/src/openai/types/shared/function_definition.py"),
  openaiStrict: documentation("https://developers.openai.com/api/docs/guides/structured-outputs"),
  geminiSdk: code("googleapis/python-genai/blob/main/google/genai/types.py"),
  geminiReference: {
    ...documentation(
      "https://cloud.google.com/vertex-ai/generative-ai/docs/reference/java/latest/com.google.cloud.vertexai.api.FunctionDeclarationOrBuilder",
    ),
    isOld: true,
  },
  geminiCliGuide: { ...documentation(`https://github.com/${GEMINI_CLI}/docs/tools/mcp-server.md`), date: "2026-08" },
  geminiCliResults: code(`${GEMINI_CLI}/packages/core/src/scheduler/tool-executor.ts`, "2026-08"),
  vscode: code(
    "microsoft/vscode/blob/0052d689f910e056718b44fdecc7a5e1ad2c3b66/src/vs/workbench/contrib/mcp/common/mcpServer.ts",
  ),
  copilotSchemas: code(`${COPILOT}/extension/tools/common/toolSchemaNormalizer.ts`, "2026-03"),
  copilotSettings: code(`${COPILOT}/platform/configuration/common/configurationService.ts`, "2026-03"),
  bedrockTool: documentation(`${BEDROCK}/API_runtime_ToolSpecification.html`),
  bedrockSchema: documentation(`${BEDROCK}/API_runtime_ToolInputSchema.html`),
  bedrockAgentTool: documentation(`${BEDROCK}/API_agent_ToolSpecification.html`),
  jsonSchema: {
    url: "https://json-schema.org/draft/2020-12/json-schema-core",
    basis: "specification",
    date: "2020-12",
  },
} satisfies Record<string, Source>;
