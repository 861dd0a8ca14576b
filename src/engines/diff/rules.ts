import type { Level, Rule } from "../../base/report/finding.js";

const KEEP = "Keep it for a while beside whatever replaces it, or release this as a breaking change.";
const NOTHING = "Nothing that worked stops working.";

const TABLE = {
  removed: ["error", KEEP],
  renamed: ["error", "Callers know only the old name. Serve both for a while."],
  added: ["note", NOTHING],
  "input-narrowed": ["error", "The witness was a valid call and is now refused. Accept it again, or add a new tool."],
  "input-widened": ["note", NOTHING],
  "input-property-ignored": ["warning", "Calls that send it stay valid, but it may no longer have any effect."],
  "output-widened": [
    "error",
    "The witness is a result that clients were told could not occur. Restore the old schema.",
  ],
  "output-narrowed": ["note", NOTHING],
  "output-property-removed": ["warning", "It was optional, but a client that reads it will never get it again."],
  "output-property-unexpected": [
    "warning",
    "The old schema forbade other properties, so a client that still validates against it refuses the witness.",
  ],
  "output-schema-removed": ["error", "Clients that read structuredContent can no longer count on it. Restore it."],
  "property-added": ["note", NOTHING],
  "schema-changed": ["note", NOTHING],
  undecided: ["warning", "No proof was found either way. Compare the two schemas yourself."],
  "default-changed": ["warning", "Calls that leave it out stay valid, but may now do something else."],
  "prompt-argument-required": ["error", "The witness was a valid request and is now refused. Make it optional."],
  "prompt-argument-removed": ["warning", "Requests that send it may be refused, or it may have no effect."],
  "read-only-lost": ["error", "Hosts may have let it run without confirmation. Move the write to a separate tool."],
  "hint-weakened": ["warning", "Hosts use these hints to decide when to ask the user and when to retry."],
  "task-support-narrowed": ["error", 'Declare taskSupport "optional", which serves both kinds of caller.'],
  "mime-type-changed": ["error", "Clients parse the content by its type. Offer the new type at another URI."],
  "visibility-narrowed": ["error", "Hosts now refuse those calls. Restore it in _meta.ui.visibility."],
  "view-removed": ["warning", "Hosts that showed the view will show only the result's content."],
  "view-broken": ["error", "Hosts can no longer render it. Run conformance to see why."],
  "view-access-widened": ["warning", "The view can reach more than was reviewed, and hosts may ask their users again."],
  "view-access-narrowed": ["note", "Hosts now block it, so make sure that the view no longer needs it."],
  "view-changed": ["note", "Hosts may cache a view by its URI, and show the old one. A new URI avoids that."],
  "capability-removed": ["error", KEEP],
  "revision-removed": ["error", "Clients that speak only that revision can no longer connect."],
  "list-broken": ["error", "Clients can no longer find what it listed. Run inspect to see how it fails."],
  "list-unknown": ["warning", "Serve the list or stop declaring it, and take the snapshot again."],
  "suspicious-text": [
    "warning",
    "A model obeys this text, and its user seldom sees it. Read it before you accept the change.",
  ],
  "wording-changed": ["note", "Models read this text, so it may change how they use the server."],
  "detail-changed": ["note", NOTHING],
} satisfies Record<string, [Level, help: string]>;

export type RuleName = keyof typeof TABLE;

export const DIFF_RULES = Object.fromEntries(
  Object.entries(TABLE).map(([name, [level, help]]) => [name, { id: `diff/${name}`, level, help }]),
) as Record<RuleName, Rule>;
