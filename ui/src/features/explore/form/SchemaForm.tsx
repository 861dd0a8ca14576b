import "./form.css";
import { type ReactNode, useContext, useId, useMemo, useState } from "react";
import { toPointer } from "../../../../../src/base/json/steps.js";
import { isObject, type Json } from "../../../../../src/base/json/value.js";
import type { Violation } from "../../../../../src/base/schema/model/violation.js";
import { Segments } from "../../../kit/inputs.js";
import { useText } from "../../../text/index.js";
import { secretNamesOf } from "../memory/secrets.js";
import { ObjectFields } from "./containers.js";
import { FormContext, type FormExtras } from "./context.js";
import { JsonInput } from "./controls.js";
import { type Draft, draftOf, NO_FIELDS, read } from "./draft.js";
import { useVariant, ValueField, VariantPicker } from "./ValueField.js";
import { declaredNames, starterOf, tagged } from "./variants.js";

export type Mode = "form" | "json" | "schema";

export interface Editing {
  draft: Draft;
  /** `isWhole` if the draft is replaced, and not just one of its fields. */
  onChange(draft: Draft, isWhole: boolean): void;
}

/** The editing mode and its switch. A mode is disabled if the current value cannot be shown in it. */
export function useMode({ draft, onChange }: Editing, choices: Partial<Record<Mode, string>>): [Mode, ReactNode] {
  const { form } = useText().explore;
  const [wanted, setWanted] = useState<Mode>("form");
  const isText = draft.type !== "object";
  const mode = wanted === "form" && isText ? "json" : wanted;
  const switchTo = (next: Mode): void => {
    const { value = {}, fault } = read(draft);
    if (next === "json" && !isText && fault) setWanted("form");
    else if (next === "form" && isText && (fault || !isObject(value))) setWanted("json");
    else {
      if (next === "form" && isText) onChange(draftOf(value), true);
      setWanted(next);
    }
  };
  return [mode, <Segments key="mode" label={form.mode} choices={choices} value={mode} onChange={switchTo} />];
}

interface SchemaFormProps extends Editing, FormExtras {
  schema: Json;
  isJson: boolean;
  violations?: Violation[];
}

/** The fields of an object's schema, or its JSON. */
export function SchemaForm({ schema, isJson, violations = [], draft, onChange, ...aids }: SchemaFormProps): ReactNode {
  const { form } = useText().explore;
  const id = useId();
  const isSecret = useMemo(() => secretNamesOf(schema), [schema]);
  if (isJson) {
    return (
      <JsonInput
        id={id}
        aria-label={form.jsonLabel}
        aria-invalid={read(draft).fault ? true : undefined}
        leastRows={8}
        draft={draft}
        onChange={(changed = NO_FIELDS) => onChange(changed, true)}
      />
    );
  }
  const invalid = new Set(violations.map(({ steps }) => toPointer(steps)));
  return (
    <FormContext value={{ ...aids, root: schema, invalid, isSecret }}>
      <TopFields draft={draft} onChange={onChange} />
    </FormContext>
  );
}

function TopFields({ draft, onChange }: Editing): ReactNode {
  const { form } = useText().explore;
  const { root } = useContext(FormContext);
  const { shape, variant, choose, keep } = useVariant(root, draft);
  // However many fields there are, the top is a form.
  const shown = variant.control === "object" ? variant : shape.variants[0];
  const isUnion = shape.variants.every(({ control }) => control === "object");
  const isBlank = draft.type === "object" && draft.fields.length === 0;
  return (
    <div className="stack fields">
      {isUnion && (
        <VariantPicker
          label={form.variant}
          shape={shape}
          variant={shown}
          onChoose={(chosen) => {
            choose(chosen);
            onChange(starterOf(chosen), true);
          }}
        />
      )}
      {declaredNames(shown.schema).length === 0 && <p className="muted">{form.noFields}</p>}
      <ObjectFields
        name=""
        steps={[]}
        schema={shown.schema}
        draft={draft}
        Field={ValueField}
        onChange={(changed = NO_FIELDS) => {
          keep();
          onChange(isBlank && shape.variants.length > 1 ? tagged(changed, shown) : changed, false);
        }}
      />
    </div>
  );
}
