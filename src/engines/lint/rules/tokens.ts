import { repeatedText, unusedDefinitions } from "../checks/waste.js";
import { hitIf, type LintRule } from "../rule.js";

// Most of a context window of 128,000 tokens.
const MOST_TOKENS = 100_000;

export const TOKEN_RULES: LintRule[] = [
  {
    id: "tokens/budget",
    kind: "quality",
    level: "error",
    needs: { option: "maxTokens" },
    statement: "The tools and instructions must fit in the token budget.",
    help: "Shorten the costliest definitions, or split the server.",
    checkServer({ tokens, maxTokens = Infinity, tools }) {
      if (tokens <= maxTokens) return [];
      const costliest = tools.toSorted((a, b) => b.tokens - a.tokens).slice(0, 3);
      const shares = costliest.map(({ name, tokens }) => `${name} takes ${tokens}`).join(", ");
      return [
        { steps: ["tools"], detail: `They take about ${tokens} tokens, not ${maxTokens}${shares && ` (${shares})`}.` },
      ];
    },
  },
  {
    id: "tokens/context",
    kind: "quality",
    level: "warning",
    statement:
      "Over 100,000 tokens of definitions leave little or nothing of a model's context, if a host loads them all.",
    help: "Offer fewer tools by default, and let users choose groups of them.",
    checkServer({ name, tokens, neighbours }) {
      if (tokens > MOST_TOKENS) return [{ steps: ["tools"], detail: `The server takes about ${tokens} tokens.` }];
      // The total is told once, of the costliest server.
      const isCostliest = neighbours.every(
        (other) => other.tokens < tokens || (other.tokens === tokens && other.name > name),
      );
      const total = neighbours.reduce((sum, other) => sum + other.tokens, tokens);
      const detail = `The host's servers take about ${total} tokens together, and this one ${tokens}.`;
      return hitIf(isCostliest && total > MOST_TOKENS, ["tools"], detail);
    },
  },
  {
    id: "tokens/unused-definitions",
    kind: "quality",
    level: "warning",
    statement: "A definition that no $ref leads to costs tokens in every request, and says nothing.",
    help: "Give each input schema only the definitions that it refers to.",
    checkTool: unusedDefinitions,
  },
  {
    id: "tokens/repeated-text",
    kind: "quality",
    level: "note",
    statement: "A model pays for each copy of a sentence.",
    help: "Say it once in the server's instructions, or shorten it.",
    checkServer: repeatedText,
  },
];
