import { section } from "./section.js";

const EXTENSION = { since: "2026-07-28" } as const;

export const SKILLS = section("Skills", {
  "skills/methods": {
    level: "error",
    by: "probe",
    ...EXTENSION,
    page: "skills#capability-negotiation",
    statement: "A server that declares skills answers skills/list, and declares resources.",
    help: "Implement skills/list and declare the resources capability, or take the extension out of your capabilities.",
  },
  "skills/result-shape": {
    level: "error",
    by: "wire",
    ...EXTENSION,
    page: "skills#skill-entries",
    statement: "Each skill has a URI, frontmatter with a name and a description, and its resources.",
    help: 'Send "uri", "frontmatter" and "resources": either "dynamic", or the uri, digest and size of each file.',
  },
  "skills/uri": {
    level: "error",
    by: "wire",
    ...EXTENSION,
    page: "skills#resource-mapping",
    statement: "A skill's URI ends in its name and /SKILL.md.",
    help: "Name the folder as the frontmatter names the skill: up to 64 lowercase letters and digits, with single hyphens between them.",
  },
  "skills/manifest": {
    level: "error",
    by: "wire",
    ...EXTENSION,
    page: "skills#resources",
    statement: "A skill's resources have its SKILL.md, each file once, and nothing from outside its folder.",
    help: "List each file of the skill's folder exactly once, SKILL.md included.",
  },
  "skills/conventions": {
    level: "warning",
    by: "wire",
    ...EXTENSION,
    page: "skills#limits",
    statement: "A skill has a name of its own, at most 512 files and 16 MiB, and a SKILL.md of type text/markdown.",
    help: "Rename or split the skill, or correct the mimeType. Hosts need not load a larger skill.",
  },
  "skills/get": {
    level: "error",
    by: "probe",
    ...EXTENSION,
    page: "skills#getting-a-skill",
    statement: "Each listed skill is returned by skills/get, and any other URI gets the error -32602.",
    help: "Look the skill up by the URI of its SKILL.md, and answer with the error -32602 if there is none.",
  },
  "skills/digest": {
    level: "error",
    by: "probe",
    ...EXTENSION,
    page: "skills#integrity-and-verification",
    statement: "Each file of a skill can be read, and has the listed size and SHA-256 digest.",
    help: "Count and hash the very bytes that resources/read serves, which for text is UTF-8. Hosts refuse a file that differs.",
  },
  "skills/frontmatter": {
    level: "error",
    by: "probe",
    ...EXTENSION,
    page: "skills#frontmatter",
    statement: "A skill's listed frontmatter equals that of its SKILL.md.",
    help: "List every field of the file's frontmatter, unchanged. Hosts refuse a skill in which they differ.",
  },
  "skills/directory": {
    level: "error",
    by: "probe",
    ...EXTENSION,
    page: "skills#reading-directories",
    statement: "With directoryRead, a skill's folder can be read, and shows no file that its resources lack.",
    help: "Answer resources/directory/read with the folder's children, and with the error -32602 for what is no folder. List each file in the skill's resources.",
  },
});
