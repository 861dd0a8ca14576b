import type { Connection } from "../../src/faces/library/index.js";
import type { RuleId } from "../../src/wire/protocol/rules/index.js";
import type { WireFault } from "./wire-faults.js";
import {
  acknowledge,
  answering,
  arrival,
  calling,
  DONE,
  failing,
  progress,
  STATELESS,
  type Step,
} from "./wire-script.js";

const stateless = { revision: STATELESS } as const;
const NOW = "2026-01-02T03:04:05Z";
const TASKS = "io.modelcontextprotocol/tasks";

export const TASK = { taskId: "t", status: "working", createdAt: NOW, lastUpdatedAt: NOW, ttl: null, ttlMs: null };
export const RELATED = { "io.modelcontextprotocol/related-task": { taskId: "t" } };

const capabilities = { elicitation: { form: {}, url: {} }, sampling: { tools: {} } };
const options = {
  capabilities,
  fixtures: { elicitation: { action: "decline" }, sampling: { content: { type: "text", text: "" } } },
};
const callRaw = (server: Connection) => server.requestRaw("tools/call", { name: "work" });

/** The same request in both eras: by itself, and inside a result. */
export function asking(method: string, params: object) {
  const inputRequests = { q: { method, params } };
  return [
    { options, ...calling({ send: { id: "q", method, params } }, DONE) },
    {
      options,
      ...stateless,
      ...answering("tools/call", { resultType: "input_required", inputRequests }),
      act: callRaw,
    },
  ];
}

export const form = (properties: object, message = "Well?") =>
  asking("elicitation/create", { message, requestedSchema: { type: "object", properties } });
export const visit = (url: string) =>
  asking("elicitation/create", { mode: "url", message: "Go", url, elicitationId: "e" });
export const sample = (fields: object) => asking("sampling/createMessage", { messages: [], maxTokens: 1, ...fields });
export const words = { type: "text", text: "Hi" };
export const toolUse = { role: "assistant", content: [{ type: "tool_use", id: "u", name: "n", input: {} }] };
export const toolResult = { type: "tool_result", toolUseId: "u", content: [] };

const each = (rule: RuleId, says: string, scenarios: object[]): WireFault[] =>
  scenarios.map((scenario) => ({ rule, says, ...scenario }));

const INPUT: WireFault[] = [
  ...each("elicitation/shape", "/requestedSchema is missing", asking("elicitation/create", { message: "Well?" })),
  ...each("elicitation/shape", "is not a URL", visit("/sign-in")),
  ...each("elicitation/shape", "/data/elicitations/0/elicitationId is missing", [
    calling({
      error: {
        code: -32042,
        message: "Go",
        data: { elicitations: [{ mode: "url", message: "Go", url: "https://a.invalid" }] },
      },
    }),
  ]),
  ...each("elicitation/flat-schema", '/address/type is the string "object"', form({ address: { type: "object" } })),
  ...each(
    "elicitation/flat-schema",
    "/age/type is missing",
    form({ age: { anyOf: [{ type: "integer" }, { type: "null" }] } }),
  ),
  ...each(
    "elicitation/flat-schema",
    "/items/enum is missing",
    form({ tags: { type: "array", items: { type: "string" } } }),
  ),
  ...each("elicitation/flat-schema", '/format is the string "uuid"', form({ id: { type: "string", format: "uuid" } })),
  ...each("elicitation/no-secrets", "/apiKey seems to ask", form({ apiKey: { type: "string" } })),
  ...each("elicitation/no-secrets", "seems to be a credential", visit("https://a.invalid/?access_token=1")),
  ...each("elicitation/url-credentials", "has a password", visit("https://ann:opensesame@a.invalid/")),
  ...each("elicitation/urls", "does not use HTTPS", visit("http://a.invalid/")),
  ...each("elicitation/urls", "a link to click", form({}, "See [the terms](https://a.invalid/).")),
  ...each("sampling/shape", '/role is the string "system"', sample({ messages: [{ role: "system", content: words }] })),
  ...each("sampling/shape", "/maxTokens is missing", sample({ maxTokens: undefined })),
  ...each(
    "sampling/tool-results",
    'the tool use "u"',
    sample({ messages: [toolUse, { role: "user", content: words }] }),
  ),
  ...each(
    "sampling/tool-results",
    "mixes",
    sample({ messages: [toolUse, { role: "user", content: [toolResult, words] }] }),
  ),
  ...each("sampling/context", "sampling.context", sample({ includeContext: "thisServer" })),
  // An undeclared mode or tool use breaks the rule for any undeclared capability, which each era has.
  ...[visit("https://a.invalid/"), sample({ toolChoice: { mode: "auto" } })].flatMap((scenarios) =>
    (["lifecycle/negotiated-capabilities", "mrtr/declared-capabilities"] as const).map((rule, era) => ({
      ...{ rule, says: "did not declare", ...scenarios[era] },
      options: { fixtures: options.fixtures },
    })),
  ),
];

const status = (value: string, more?: object): Step[] => [{ result: { ...TASK, status: value, ...more } }];
const outcome = (more?: object): Step[] => [{ result: { content: [], _meta: RELATED, ...more } }];
const sending =
  (...methods: string[]) =>
  async (server: Connection) => {
    for (const method of methods) await failing(server.requestRaw(method, { taskId: "t" }));
  };
const polling = (on: Record<string, Step[]>) => ({
  on,
  act: sending(...Object.keys(on).map((key) => key.split(" ")[0])),
});
const extension = { ...stateless, capabilities: { tools: {}, extensions: { [TASKS]: {} } } };
const question = (message: string) => ({
  inputRequests: {
    q: { method: "elicitation/create", params: { message, requestedSchema: { type: "object", properties: {} } } },
  },
});
const done = { result: { content: [] } };

const TASK_FAULTS: WireFault[] = [
  {
    rule: "tasks/negotiated",
    says: "the server does not declare",
    capabilities: { tools: {} },
    ...answering("tools/call", { task: TASK }),
    act: (server) => server.requestRaw("tools/call", { name: "work", task: {} }),
  },
  {
    rule: "tasks/negotiated",
    says: "the request does not declare",
    ...extension,
    ...answering("tools/call", { resultType: "task", ...TASK }),
    options: { capabilities: { extensions: {} } },
    act: callRaw,
  },
  { rule: "tasks/shape", says: "ISO 8601", ...polling({ "tasks/get": status("working", { createdAt: "today" }) }) },
  { rule: "tasks/shape", says: "/ttl is missing", ...polling({ "tasks/get": status("working", { ttl: undefined }) }) },
  { rule: "tasks/shape", says: "/result is missing", ...extension, ...polling({ "tasks/get": status("completed") }) },
  {
    rule: "tasks/terminal-legacy",
    says: 'from "cancelled" to "completed"',
    ...polling({ "tasks/cancel": status("cancelled"), "tasks/get": status("completed") }),
  },
  {
    rule: "tasks/terminal",
    says: 'from "completed" to "working"',
    ...extension,
    ...polling({ "tasks/get 1": status("completed", done), "tasks/get 2": status("working") }),
  },
  {
    rule: "tasks/result",
    says: 'still "working"',
    ...polling({ "tasks/result": outcome(), "tasks/get": status("working") }),
  },
  {
    rule: "tasks/tool-error-legacy",
    says: "has isError",
    ...polling({ "tasks/get": status("completed"), "tasks/result": outcome({ isError: true }) }),
  },
  {
    rule: "tasks/tool-error",
    says: "with isError",
    ...extension,
    ...polling({ "tasks/get": status("failed", { result: { content: [], isError: true } }) }),
  },
  { rule: "tasks/failure-message", says: "no statusMessage", ...polling({ "tasks/get": status("failed") }) },
  { rule: "tasks/related", says: "does not name", ...polling({ "tasks/result": outcome({ _meta: {} }) }) },
  {
    rule: "tasks/related-omitted",
    says: "tasks/get",
    ...polling({ "tasks/get": status("working", { _meta: RELATED }) }),
  },
  {
    rule: "tasks/input-status",
    says: "waits for an answer",
    options: { responders: { elicitation: () => new Promise(() => {}) } },
    ...polling({
      "tasks/get 1": [
        {
          send: {
            id: "q",
            ...question("Well?").inputRequests.q,
            params: { ...question("Well?").inputRequests.q.params, _meta: RELATED },
          },
        },
        ...status("working"),
      ],
      "tasks/get 2": status("working"),
    }),
  },
  {
    rule: "tasks/input-keys",
    says: 'the key "q"',
    ...extension,
    ...polling({
      "tasks/get 1": status("input_required", question("Who?")),
      "tasks/get 2": status("input_required", question("Why?")),
    }),
  },
  {
    rule: "subscriptions/only-requested",
    says: "notifications/progress",
    ...extension,
    on: {
      "subscriptions/listen": [
        acknowledge,
        { send: { ...progress(1).send, params: { ...acknowledge.send.params, progress: 1, progressToken: "p" } } },
      ],
    },
    act: async (server) => {
      void failing(
        server.requestRaw("subscriptions/listen", { notifications: { taskIds: ["t"] }, _meta: { progressToken: "p" } }),
      );
      await arrival(server, "notifications/progress");
    },
  },
];

const file = (uri: string, size = 1) => ({ uri, size, digest: `sha256:${"0".repeat(64)}` });
const MAIN = "skill://a/SKILL.md";
const skillWith = (fields: object) => ({
  uri: MAIN,
  frontmatter: { name: "a", description: "A." },
  resources: "dynamic",
  ...fields,
});
const listingSkills = (...skills: object[]) => ({
  ...stateless,
  on: {
    "skills/list": [{ result: { skills: skills.map(skillWith) } }],
    "resources/read": [{ result: { contents: [{ uri: MAIN, mimeType: "text/plain", text: "" }] } }],
  },
  act: (server: Connection) => server.requestRaw("skills/list", {}),
});

const SKILL_FAULTS: WireFault[] = [
  { rule: "skills/result-shape", says: "/description is missing", ...listingSkills({ frontmatter: { name: "a" } }) },
  {
    rule: "skills/result-shape",
    says: "lowercase hex",
    ...listingSkills({ resources: [{ ...file(MAIN), digest: "AB" }] }),
  },
  { rule: "skills/uri", says: 'does not end in "a/SKILL.md"', ...listingSkills({ uri: "skill://b/SKILL.md" }) },
  {
    rule: "skills/uri",
    says: "no valid name",
    ...listingSkills({ frontmatter: { name: "My Skill", description: "A." } }),
  },
  { rule: "skills/manifest", says: "own SKILL.md", ...listingSkills({ resources: [] }) },
  { rule: "skills/manifest", says: "listed twice", ...listingSkills({ resources: [file(MAIN), file(MAIN)] }) },
  { rule: "skills/manifest", says: "outside", ...listingSkills({ resources: [file(MAIN), file("skill://a/../b/c")] }) },
  { rule: "skills/conventions", says: "16 MiB", ...listingSkills({ resources: [file(MAIN, 2 ** 24 + 1)] }) },
  { rule: "skills/conventions", says: 'named "a"', ...listingSkills({}, { uri: "skill://team/a/SKILL.md" }) },
  {
    rule: "skills/conventions",
    says: "text/plain",
    ...listingSkills({}),
    act: (server) => server.requestRaw("skills/list", {}).then(() => server.readResource(MAIN)),
  },
];

export const EXTENSION_FAULTS: WireFault[] = [...INPUT, ...TASK_FAULTS, ...SKILL_FAULTS];

export const [CORE, EXTENSION] = ["2025-11-25", "2026-07-28"] as const;

/** The rule, the revision, and the model server's switch if it has another name. */
export const PROBED: [RuleId, typeof CORE | typeof EXTENSION, string?][] = [
  ...[CORE, EXTENSION].flatMap((revision): typeof PROBED => [
    ["tasks/unknown-id", revision],
    ["tasks/support", revision],
    ["tasks/created", revision],
    ["tasks/private", revision, "counts-task-ids"],
  ]),
  ["tasks/created", CORE, "one-task-id"],
  ["tasks/forbidden", CORE],
  ["tasks/cancel", CORE],
  ["tasks/cancel", CORE, "cancels-ended-tasks"],
  ["tasks/list", CORE],
  ["tasks/list", CORE, "accepts-task-cursors"],
  ["tasks/private", CORE],
  ["tasks/unknown-id-write", EXTENSION],
  ["tasks/undeclared", EXTENSION],
  ["tasks/undeclared", EXTENSION, "lets-anyone-listen"],
  ["tasks/extra-ignored", EXTENSION],
  ["elicitation/refusal", EXTENSION],
  ["elicitation/validated", EXTENSION],
  ["skills/methods", EXTENSION],
  ["skills/get", EXTENSION],
  ["skills/digest", EXTENSION],
  ["skills/digest", EXTENSION, "counts-characters"],
  ["skills/frontmatter", EXTENSION],
  ["skills/directory", EXTENSION],
];

export const SSE_FAULTS: RuleId[] = ["sse/message-event", "sse/origin-validated"];
