import { pathOf } from "../../wire/target/fields.js";

const DEFAULTS = ["timeout", "maxTime", "startupTimeout", "limit", "strict", "plainHost"];

/** Where the config sets an option, for a face that has no other way to set it. */
export function configKeyFor(option: string): string | undefined {
  const ofServer = pathOf(option);
  if (ofServer) return `the server's ${ofServer} in workbench.config.yaml`;
  return DEFAULTS.includes(option) ? `defaults.${option} in workbench.config.yaml` : undefined;
}
