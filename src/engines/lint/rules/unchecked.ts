import type { Source } from "../../../base/report/host-matrix.js";
import { SOURCES, userReport } from "../sources.js";

/** Host behaviour that cannot be detected from a tool's definition. */
export interface UncheckedRule {
  id: string;
  statement: string;
  source: Source;
}

export const UNCHECKED_RULES: UncheckedRule[] = [
  {
    id: "claude/result-tokens",
    statement: "Claude Code warns of a result above 10,000 tokens, and moves one above 25,000 to a file.",
    source: SOURCES.claudeCode,
  },
  {
    id: "claude/error-length",
    statement: "Of an error above about 11,000 characters, Claude Code keeps the first and last 5,000.",
    source: SOURCES.claudeCode,
  },
  {
    id: "claude/message-size",
    statement: "Claude Code fails on an HTTP body or event above 16 MiB.",
    source: SOURCES.claudeCode,
  },
  {
    id: "claude/structured-only",
    statement: "Claude Code is reported not to pass on the text of a result that also has structuredContent.",
    source: userReport("anthropics/claude-code", 79944),
  },
  {
    id: "claude/call-time",
    statement: "Claude Desktop is reported to lose the result of a call that takes more than about 60 seconds.",
    source: userReport("anthropics/claude-code", 22542, "2026-02"),
  },
  {
    id: "gemini/result-length",
    statement: "Gemini CLI cuts a text result above 40,000 characters, and saves the whole to a file.",
    source: SOURCES.geminiCliResults,
  },
  {
    id: "gemini/app-only",
    statement:
      "Gemini CLI, like opencode, offers the model a tool that is only for an app. Codex and Claude Code do not.",
    source: SOURCES.geminiCliRun,
  },
  {
    id: "vscode/result-size",
    statement: "Copilot may move a result above 8 KiB to a file, by an experimental setting.",
    source: SOURCES.copilotSettings,
  },
];
