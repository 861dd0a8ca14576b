import { X } from "lucide-react";
import { type MouseEvent, type ReactNode, useContext, useId, useMemo, useState } from "react";
import { toPointer } from "../../../../../src/base/json/steps.js";
import { type Json, textAt, valueAt } from "../../../../../src/base/json/value.js";
import { showValue } from "../../../../../src/base/schema/model/violation.js";
import { visible } from "../../../../../src/base/text/escape.js";
import { Button, IconButton } from "../../../kit/Button.js";
import type { ControlProps } from "../../../kit/inputs.js";
import { LongText } from "../../../kit/LongText.js";
import { Badge } from "../../../kit/marks.js";
import { useText } from "../../../text/index.js";
import { AddButton, ArrayItems, ObjectFields } from "./containers.js";
import { type FieldProps, FormContext } from "./context.js";
import { ChoiceInput, JsonInput, LineInput, TextInput } from "./controls.js";
import { type Draft, isNull, NULL, read } from "./draft.js";
import { FieldMenu } from "./FieldMenu.js";
import { SuggestingInput } from "./SuggestingInput.js";
import {
  AS_JSON,
  declaredNames,
  type Shape,
  shapeOf,
  starterOf,
  tagged,
  type Variant,
  variantFor,
} from "./variants.js";

/** A schema may hold itself, so only this many levels are open before they have a value. */
const OPEN_LEVELS = 2;
const MOST_LEVELS = 12;

/** A field for any schema: its name, its control, and a menu for values that the control cannot express. */
export function ValueField(props: FieldProps): ReactNode {
  const { name, steps, schema, draft, isRequired, isItem, nameEditor, onRemove } = props;
  const { form } = useText().explore;
  const { invalid, autoNames } = useContext(FormContext);
  const id = useId();
  const { shape, variant: nearest, choose, keep } = useVariant(schema, draft);
  const variant = steps.length > MOST_LEVELS ? AS_JSON : nearest;
  const isContainer = variant.control === "object" || variant.control === "array";
  const onChange = (changed: Draft | undefined): void => {
    keep();
    props.onChange(changed);
  };
  const fallback = valueAt(shape.notes, "default");
  const description = textAt(shape.notes, "description") ?? titleOf(shape, name);
  const isInvalid = invalid.has(toPointer(steps)) || (draft?.type === "json" && read(draft).fault !== undefined);
  const control = {
    id,
    "aria-describedby": description && !isItem ? `${id}-note` : undefined,
    "aria-invalid": isInvalid || undefined,
  };
  const note = description && !isItem && (
    <p id={`${id}-note`} className="prose muted">
      <LongText text={description} length={400} />
    </p>
  );
  const remove = ({ currentTarget }: MouseEvent): void => {
    currentTarget.closest(".field-parts, .fields")?.querySelector<HTMLElement>(":scope > .add")?.focus();
    onRemove?.();
  };
  const field = { ...props, onChange };
  return (
    <div className="value-field">
      <div className="row field-head">
        {nameEditor}
        <label htmlFor={id} className={nameEditor ? "unseen" : "mono ellipsis"}>
          {visible(name)}
        </label>
        {isRequired && <abbr title={form.required}>*</abbr>}
        {shape.variants.length === 1 && (
          <span className="muted ellipsis field-type">{summaryOf(shape.variants[0])}</span>
        )}
        {steps.length === 1 && autoNames?.includes(name) && (
          <Badge tone="note" title={form.autoHelp}>
            {form.auto}
          </Badge>
        )}
        {isContainer && <EmptyMark draft={draft} fallback={fallback} />}
      </div>
      {isContainer && note}
      {isContainer ? (
        <fieldset id={id} className="field-parts" aria-label={visible(name)}>
          <Parts field={field} variant={variant} />
        </fieldset>
      ) : (
        <Control field={field} variant={variant} fallback={fallback} control={control} />
      )}
      {!isContainer && note}
      <div className="row field-tools">
        <VariantPicker
          label={form.typeOf(visible(name))}
          shape={shape}
          variant={variant}
          onChoose={(chosen) => {
            choose(chosen);
            props.onChange(isItem || chosen.control === "object" ? starterOf(chosen) : undefined);
          }}
        />
        {shape.isNullable && variant.control !== "choice" && (
          <Button
            look="quiet"
            className="mono"
            aria-label={form.nullFor(visible(name))}
            aria-pressed={isNull(draft)}
            onClick={() => onChange(isNull(draft) ? (isItem ? starterOf(variant) : undefined) : NULL)}
          >
            null
          </Button>
        )}
        <FieldMenu field={props} variant={variant} fallback={fallback} />
        {onRemove && <IconButton icon={X} label={form.remove(visible(name))} onClick={remove} />}
      </div>
    </div>
  );
}

/** `keep` pins the variant that is shown, so that typing never swaps the control for another. */
export function useVariant(
  schema: Json | undefined,
  draft: Draft | undefined,
): { shape: Shape; variant: Variant; choose(variant: Variant): void; keep(): void } {
  const { root } = useContext(FormContext);
  const shape = useMemo(() => shapeOf(schema, root), [schema, root]);
  const [chosen, setChosen] = useState(-1);
  const variant = variantFor(shape, draft, chosen);
  const choose = (next: Variant): void => setChosen(shape.variants.indexOf(next));
  return { shape, variant, choose, keep: () => choose(variant) };
}

interface PickerProps {
  label: string;
  shape: Shape;
  variant: Variant;
  onChoose(variant: Variant): void;
}

export function VariantPicker({ label, shape: { variants, notes }, variant, onChoose }: PickerProps): ReactNode {
  if (variants.length === 1) return null;
  const nameOf = ({ schema, label }: Variant): string =>
    (schema.title !== notes.title && textAt(schema, "title")) || label;
  const names = variants.map(nameOf);
  return (
    <select
      className="variant-picker"
      aria-label={label}
      value={variants.indexOf(variant)}
      onChange={({ target }) => onChoose(variants[Number(target.value)] ?? variant)}
    >
      {!variants.includes(variant) && <option value={-1}>{variant.label}</option>}
      {names.map((name, index) => (
        <option key={index} value={index}>
          {visible(names.indexOf(name) === names.lastIndexOf(name) ? name : `${name} ${index + 1}`)}
        </option>
      ))}
    </select>
  );
}

function Parts({ field, variant }: { field: FieldProps; variant: Variant }): ReactNode {
  const { form } = useText().explore;
  const { name, steps, draft, isRequired } = field;
  const onChange = (changed: Draft | undefined): void =>
    field.onChange(changed && draft === undefined ? tagged(changed, variant) : changed);
  const parts = { name, steps, schema: variant.schema, draft, onChange, Field: ValueField };
  if (variant.control === "array") return <ArrayItems {...parts} />;
  const isBare = declaredNames(variant.schema).length === 0;
  const isOpen = draft ? !isNull(draft) : isBare || (isRequired && steps.length <= OPEN_LEVELS);
  if (isOpen) return <ObjectFields {...parts} />;
  return <AddButton label={form.fillIn} onClick={() => onChange(starterOf(variant))} />;
}

interface ControlOptions {
  field: FieldProps;
  variant: Variant;
  fallback?: Json;
  control: ControlProps;
}

function Control({ field, variant, fallback, control }: ControlOptions): ReactNode {
  const { form } = useText().explore;
  const { suggest, isSecret } = useContext(FormContext);
  const { name, steps, draft, isRequired, isItem, onChange } = field;
  const hint = fallback === undefined ? undefined : visible(`${form.default}: ${showValue(fallback)}`);
  const shared = { ...control, "aria-required": isRequired };
  if (variant.control === "choice") {
    const choice = { choices: variant.choices, placeholder: hint ?? form.notSet, draft, isItem, onChange };
    return <ChoiceInput {...shared} {...choice} />;
  }
  if (variant.control !== "string" && variant.control !== "number") {
    return <JsonInput {...shared} placeholder={hint ?? "JSON"} draft={draft} onChange={onChange} />;
  }
  const type = variant.control;
  const input = {
    ...shared,
    placeholder: draft ? (isNull(draft) ? "null" : type === "string" ? '""' : undefined) : hint,
    text: draft && "text" in draft ? draft.text : "",
    onText: (text: string) => onChange(text === "" && !isItem ? undefined : { type, text }),
  };
  if (type === "number") return <LineInput {...input} />;
  if (isSecret(name) && !input.text.includes("\n")) return <LineInput {...input} isSecret />;
  if (suggest && steps.length === 1) return <SuggestingInput {...input} suggest={(typed) => suggest(name, typed)} />;
  return <TextInput {...input} />;
}

/** Distinguishes an empty array or object, which is sent, from an absent one, which is not. */
function EmptyMark({ draft, fallback }: { draft: Draft | undefined; fallback?: Json }): ReactNode {
  const { form } = useText().explore;
  const { value } = read(draft);
  if (draft === undefined && fallback !== undefined) {
    return <span className="muted ellipsis field-type">{visible(`${form.default}: ${showValue(fallback)}`)}</span>;
  }
  const isEmpty = value === null || (typeof value === "object" && Object.keys(value).length === 0);
  return isEmpty && <Badge>{showValue(value)}</Badge>;
}

/** Generators title each property with its own name, which adds nothing. */
function titleOf({ notes }: Shape, name: string): string | undefined {
  const bare = (text = ""): string => text.replace(/[\s_-]/g, "").toLowerCase();
  const title = textAt(notes, "title");
  return bare(title) === bare(name) ? undefined : title;
}

function summaryOf({ control, label, schema }: Variant): string {
  const { format, minimum, maximum } = schema;
  // The bounds of a safe integer are a generator's, not the author's.
  const [least, most] = [minimum, maximum].map((bound) =>
    typeof bound === "number" && Math.abs(bound) < Number.MAX_SAFE_INTEGER ? bound : undefined,
  );
  const range =
    least === undefined ? most !== undefined && `≤ ${most}` : most === undefined ? `≥ ${least}` : `${least} … ${most}`;
  const facts = [control === "object" ? control : label, typeof format === "string" && format, range];
  return visible(facts.filter(Boolean).join(" · "));
}
