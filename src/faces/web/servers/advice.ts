import type { ProblemData } from "../../../base/report/problem.js";

/** The engines' advice names flags. These have another place in the app. */
const PLACES: [RegExp, string][] = [
  [/Sign in with --oauth, or pass a token .*/, "Choose OAuth or a token under Authentication."],
  [/--oauth-scope\b/, "the Scope field"],
  [/--oauth-client-id\b/, "the Client ID field"],
  [/--oauth-client-metadata-url\b/, "the Client metadata URL field"],
  [/--oauth-issuer\b/, "the Issuer field"],
  [/--oauth-grant\b/, "the Grant field"],
  [/--oauth-redirect-uri\b/, "MCP_EXPLORER_REDIRECT_URI"],
  [/--protocol-version\b/, "the Protocol field"],
  [/--block-private\b/, "MCP_EXPLORER_BLOCK_PRIVATE and --block-private"],
];

export function advisedForApp(problem: ProblemData): ProblemData {
  if (problem.help === undefined) return problem;
  return { ...problem, help: PLACES.reduce((help, [flag, place]) => help.replace(flag, place), problem.help) };
}
