import type { Target } from "../../../wire/target/target.js";

export interface ChosenServer {
  target: Target;
  /** Its name, or else its command line or URL with secrets masked. */
  label: string;
  /** Set if it was chosen by name. */
  name?: string;
}

export interface Selection {
  focus?: string;
  artifactId?: string;
  server?: ChosenServer;
}

export interface State extends Selection {
  /** Incremented by each patch that changes something. */
  version: number;
}

/** For each field: absent keeps it, null clears it, and a value sets it. */
export type Patch = { [Field in keyof Selection]?: Selection[Field] | null };

export function patched(state: State, patch: Patch): State {
  const pick = <Field extends keyof Selection>(field: Field): Selection[Field] =>
    patch[field] === undefined ? state[field] : (patch[field] ?? undefined);
  const selectionOf = ({ focus, artifactId, server }: Selection): string => JSON.stringify([focus, artifactId, server]);
  const next = { focus: pick("focus"), artifactId: pick("artifactId"), server: pick("server") };
  return selectionOf(next) === selectionOf(state) ? state : { ...next, version: state.version + 1 };
}

/** A blank string clears a field, as null does. */
export function textPatch(given: string | null | undefined): string | null | undefined {
  return given === undefined ? undefined : given?.trim() || null;
}
