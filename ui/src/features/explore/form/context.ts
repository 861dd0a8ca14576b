import { type ComponentType, createContext, type ReactNode } from "react";
import type { Json, Steps } from "../../../../../src/base/json/value.js";
import type { Draft } from "./draft.js";

export interface Suggestions {
  values: string[];
  hasMore: boolean;
}

/** What a form's owner can add to it. */
export interface FormExtras {
  /** Values that any field can take from its menu. `source` names the server, if that is another. */
  stored?: { name: string; value: Json; source?: string }[];
  /** The top fields whose values came from the parameter store. */
  autoNames?: string[];
  /** Asked for the top text fields. */
  suggest?(name: string, typed: string): Promise<Suggestions>;
}

export interface FormContextValue extends FormExtras {
  root: Json;
  /** The JSON pointers of the values that break the schema. */
  invalid: Set<string>;
  isSecret(name: string): boolean;
}

export const FormContext = createContext<FormContextValue>({ root: true, invalid: new Set(), isSecret: () => false });

export interface FieldProps {
  name: string;
  steps: Steps;
  schema: Json | undefined;
  draft: Draft | undefined;
  onChange(draft: Draft | undefined): void;
  isRequired?: boolean;
  /** An array's item cannot be left out. */
  isItem?: boolean;
  /** Takes the place of the name, for an entry whose name is typed. */
  nameEditor?: ReactNode;
  onRemove?(): void;
}

/** Handed down to objects and arrays, whose parts are fields again. */
export type FieldComponent = ComponentType<FieldProps>;
