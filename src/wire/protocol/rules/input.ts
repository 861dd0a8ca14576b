import { section } from "./section.js";

export const ELICITATION = section("Elicitation", {
  "elicitation/shape": {
    level: "error",
    by: "wire",
    since: "2025-06-18",
    page: "client/elicitation#protocol-messages",
    statement: "An elicitation has a message, and either a requestedSchema or a valid URL.",
    help: 'Send "message" with "requestedSchema", or with "mode": "url" and "url". In 2025-11-25 a URL also needs an "elicitationId".',
  },
  "elicitation/flat-schema": {
    level: "error",
    by: "wire",
    since: "2025-06-18",
    page: "schema#primitiveschemadefinition",
    statement: "A form has only strings, numbers, booleans and choices among strings.",
    help: 'Flatten the form: the official TypeScript client refuses any other field. Make a field optional by leaving it out of "required", not by allowing null.',
  },
  "elicitation/no-secrets": {
    level: "warning",
    by: "wire",
    since: "2025-06-18",
    page: "client/elicitation#security-considerations",
    statement: "No field of a form, and no parameter of a URL, is named like a credential.",
    help: "Have the user enter credentials on a page of your own, by URL mode, and keep them out of its URL. This is judged by the name alone.",
  },
  "elicitation/url-credentials": {
    level: "error",
    by: "wire",
    since: "2025-11-25",
    page: "client/elicitation#safe-url-handling",
    statement: "The URL of an elicitation has no password in it.",
    help: "Have the user sign in on the page. The client sees the whole URL, and could act as the user with it.",
  },
  "elicitation/urls": {
    level: "warning",
    by: "wire",
    since: "2025-11-25",
    page: "client/elicitation#safe-url-handling",
    statement: "An elicitation's URL uses HTTPS unless it is on loopback, and a form has no link to click.",
    help: "Send the user to a page by URL mode, with an https URL.",
  },
  "elicitation/refusal": {
    level: "error",
    by: "probe",
    since: "2026-07-28",
    page: "client/elicitation#error-handling",
    statement: "The server handles an elicitation that the user declines or cancels.",
    help: 'Check "action" before you read "content", which only an accepted form has.',
  },
  "elicitation/validated": {
    level: "warning",
    by: "probe",
    since: "2026-07-28",
    page: "client/elicitation#form-mode-security",
    statement: "The server validates the answer to a form.",
    help: "Validate the content against your requestedSchema, and ask again or fail if it does not fit.",
  },
});

export const SAMPLING = section("Sampling", {
  "sampling/shape": {
    level: "error",
    by: "wire",
    page: "schema#createmessagerequest",
    statement: "A sampling request has maxTokens, and messages from the user or the assistant.",
    help: 'Send "maxTokens", and a "role" and a content block in each message. A system message goes in "systemPrompt".',
  },
  "sampling/tool-results": {
    level: "error",
    by: "wire",
    since: "2025-11-25",
    page: "client/sampling#message-content-constraints",
    statement: "Each tool use is answered in the next message, which holds tool results alone.",
    help: "Follow the assistant's message with a user message that has a tool_result for each tool_use, and nothing else.",
  },
  "sampling/context": {
    level: "warning",
    by: "wire",
    since: "2025-11-25",
    page: "client/sampling#capabilities",
    statement: 'The server asks for context only from a client that declares "sampling.context".',
    help: 'Leave "includeContext" out, and put what the model needs in the messages.',
  },
});
