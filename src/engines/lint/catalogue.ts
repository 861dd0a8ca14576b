import { LIVE_RULES } from "./live/rules.js";
import type { LintRule } from "./rule.js";
import { ANNOTATION_RULES } from "./rules/annotations.js";
import { BEDROCK_AGENT_RULES, BEDROCK_RULES } from "./rules/bedrock.js";
import { CLAUDE_RULES } from "./rules/claude.js";
import { CLAUDE_STRICT_RULES } from "./rules/claude-strict.js";
import { CODEX_RULES } from "./rules/codex.js";
import { CURSOR_RULES } from "./rules/cursor.js";
import { GEMINI_OPENAPI_RULES, GEMINI_RULES } from "./rules/gemini.js";
import { OPENAI_RULES } from "./rules/openai.js";
import { OPENAI_STRICT_RULES } from "./rules/openai-strict.js";
import { OPENCODE_RULES } from "./rules/opencode.js";
import { SAFETY_RULES } from "./rules/safety.js";
import { SCHEMA_RULES } from "./rules/schemas.js";
import { SPECIFICATION_RULES } from "./rules/specification.js";
import { TOKEN_RULES } from "./rules/tokens.js";
import { VSCODE_GPT4_RULES, VSCODE_RULES } from "./rules/vscode.js";
import { WORDING_RULES } from "./rules/wording.js";

export const LINT_RULES: readonly LintRule[] = [
  ...SPECIFICATION_RULES,
  ...SCHEMA_RULES,
  ...ANNOTATION_RULES,
  ...WORDING_RULES,
  ...SAFETY_RULES,
  ...TOKEN_RULES,
  ...CLAUDE_RULES,
  ...OPENAI_RULES,
  ...CODEX_RULES,
  ...GEMINI_RULES,
  ...OPENCODE_RULES,
  ...VSCODE_RULES,
  ...CURSOR_RULES,
  ...BEDROCK_RULES,
  ...CLAUDE_STRICT_RULES,
  ...OPENAI_STRICT_RULES,
  ...GEMINI_OPENAPI_RULES,
  ...VSCODE_GPT4_RULES,
  ...BEDROCK_AGENT_RULES,
  ...Object.values(LIVE_RULES),
];
