import { didYouMean } from "../../base/text/suggest.js";
import { type ArtifactDocument, bodiesOf, FIELDS, fieldOf } from "./document.js";
import { ArtifactError } from "./errors.js";
import { headingOf, titleCase } from "./keys.js";
import { OPTIONAL_SECTIONS, TYPES } from "./types.js";

export interface SectionContract {
  key: string;
  title: string;
  prompt: string;
  required: boolean;
}

/** What a type of artifact is for, and what it must hold. */
export interface ArtifactContract {
  type: string;
  title: string;
  purpose: string;
  required_sections: SectionContract[];
  optional_sections: SectionContract[];
}

export const TYPE_NAMES = Object.keys(TYPES);
const ACRONYMS = ["rfc", "adr", "prd"];

export function findContract(written: string): ArtifactContract | undefined {
  const type = written.trim().toLowerCase().replaceAll(" ", "_");
  const entry = Object.hasOwn(TYPES, type) ? TYPES[type] : undefined;
  if (!entry) return undefined;
  const sectionsOf = (prompts: Record<string, string>, required: boolean): SectionContract[] =>
    Object.entries(prompts).map(([key, prompt]) => ({ key, title: headingOf(key), prompt, required }));
  return {
    type,
    title: ACRONYMS.includes(type) ? type.toUpperCase() : titleCase(type),
    purpose: entry.purpose,
    required_sections: sectionsOf(entry.sections, true),
    optional_sections: sectionsOf(OPTIONAL_SECTIONS, false).filter(({ key }) => !(key in entry.sections)),
  };
}

export function requireContract(type: string): ArtifactContract {
  const contract = findContract(type);
  if (contract) return contract;
  throw new ArtifactError("type_unknown", didYouMean(type, TYPE_NAMES, "The types are") ?? "");
}

export function sectionKeys({ required_sections, optional_sections }: ArtifactContract): string[] {
  return [...required_sections, ...optional_sections].map(({ key }) => key);
}

const UNFILLED = /^(?:|todo|tbd|n\/a)$/i;

export function issuesOf(document: ArtifactDocument): string[] {
  const type = fieldOf(document, "type");
  const contract = findContract(type);
  const issues = FIELDS.filter((name) => !fieldOf(document, name)).map((name) => `missing frontmatter key: ${name}`);
  if (!contract) return [...issues, `unknown artifact type: ${type}`];
  return [...issues, ...unfilled(contract, document).map(({ key }) => `missing required section body: ${key}`)];
}

/** What is still to be written. With no document, that is every required section. */
export function nextSteps(contract: ArtifactContract, document?: ArtifactDocument): string[] {
  return unfilled(contract, document).map(({ key, prompt }) => `Fill \`${key}\`: ${prompt}`);
}

function unfilled({ required_sections }: ArtifactContract, document?: ArtifactDocument): SectionContract[] {
  const bodies = document && bodiesOf(document);
  return required_sections.filter(({ key }) => UNFILLED.test(bodies?.get(key) ?? ""));
}
