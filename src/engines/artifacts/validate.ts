import { type ArtifactContract, findContract, type SectionContract } from "./contract.js";
import { type ArtifactDocument, bodiesOf, FIELDS, fieldOf } from "./document.js";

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
