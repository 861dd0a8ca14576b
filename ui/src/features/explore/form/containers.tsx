import { Plus } from "lucide-react";
import { type MouseEvent, type ReactNode, useContext } from "react";
import { flushSync } from "react-dom";
import type { JsonObject, Steps } from "../../../../../src/base/json/value.js";
import { isMap, itemSchema, requiredOf } from "../../../../../src/base/schema/model/alternatives.js";
import { visible } from "../../../../../src/base/text/escape.js";
import { Button } from "../../../kit/Button.js";
import { Checkbox } from "../../../kit/inputs.js";
import { useText } from "../../../text/index.js";
import { type FieldComponent, FormContext } from "./context.js";
import { type Draft, draftOf, type Entry, fieldOf, NO_FIELDS, read } from "./draft.js";
import { type Choice, declaredNames, fieldSchema, indexOfChoice, shapeOf, starterOf } from "./variants.js";

interface ContainerProps {
  name: string;
  steps: Steps;
  schema: JsonObject;
  draft: Draft | undefined;
  onChange(draft: Draft | undefined): void;
  Field: FieldComponent;
}

const MOST_CHECKBOXES = 12;

export function ObjectFields({ steps, schema, draft, onChange, Field }: ContainerProps): ReactNode {
  const { form } = useText().explore;
  const object = draft?.type === "object" ? draft : NO_FIELDS;
  const [declared, required] = [declaredNames(schema), requiredOf(schema)];
  const names = [...new Set([...declared, ...object.fields.map(({ name }) => name)])];
  const setField = (changed: string, value: Draft | undefined, isKept: boolean): void => {
    const all = names.map((name) => ({ name, draft: name === changed ? value : fieldOf(object, name) }));
    // An undeclared field stays visible while it is blank, since only its entry records that it exists.
    const isShown = ({ name, draft }: Entry): boolean =>
      name === changed && !isKept ? false : draft !== undefined || !declared.includes(name);
    onChange({ ...object, fields: all.filter(isShown) });
  };
  const setExtras = (extras: Entry[]): void => onChange({ ...object, extras });
  return (
    <>
      {names.map((name) => (
        <Field
          key={name}
          name={name}
          steps={[...steps, name]}
          schema={fieldSchema(schema, name)}
          draft={fieldOf(object, name)}
          isRequired={required.includes(name)}
          onChange={(value) => setField(name, value, true)}
          onRemove={declared.includes(name) ? undefined : () => setField(name, undefined, false)}
        />
      ))}
      {object.extras.map((entry, index) => (
        <Field
          key={index}
          name={entry.name || form.newEntry}
          steps={[...steps, entry.name]}
          schema={fieldSchema(schema, undefined)}
          draft={entry.draft}
          nameEditor={
            <input
              className="mono entry-name"
              aria-label={form.key}
              placeholder={form.key}
              spellCheck={false}
              value={entry.name}
              onChange={({ target }) => setExtras(object.extras.with(index, { ...entry, name: target.value }))}
            />
          }
          onChange={(value) => setExtras(object.extras.with(index, { ...entry, draft: value }))}
          onRemove={() => setExtras(object.extras.toSpliced(index, 1))}
        />
      ))}
      {isMap(schema) && <AddButton label={form.addEntry} onClick={() => setExtras([...object.extras, { name: "" }])} />}
    </>
  );
}

export function ArrayItems({ name, steps, schema, draft, onChange, Field }: ContainerProps): ReactNode {
  const { form } = useText().explore;
  const { root } = useContext(FormContext);
  const items = draft?.type === "array" ? draft.items : [];
  const setItems = (changed: Draft[]): void => onChange({ type: "array", items: changed });
  const [next, other] = shapeOf(itemSchema(schema, items.length), root).variants;
  const picked = items.map((item) => indexOfChoice(next.choices, read(item).value));
  const isSet = next.label === "enum" && !other && !schema.prefixItems && !Array.isArray(schema.items);
  if (isSet && next.choices.length <= MOST_CHECKBOXES && picked.every((at, i) => at >= 0 && picked.indexOf(at) === i)) {
    const toggle = ({ value }: Choice, at: number): void =>
      setItems(picked.includes(at) ? items.toSpliced(picked.indexOf(at), 1) : [...items, draftOf(value)]);
    return (
      <div className="row wrap checkboxes">
        {next.choices.map((choice, at) => (
          <Checkbox
            key={at}
            label={visible(choice.label)}
            checked={picked.includes(at)}
            onChange={() => toggle(choice, at)}
          />
        ))}
      </div>
    );
  }
  return (
    <>
      {items.map((item, index) => (
        <Field
          key={index}
          name={`${name}[${index}]`}
          steps={[...steps, index]}
          schema={itemSchema(schema, index)}
          draft={item}
          isItem
          onChange={(value) => value && setItems(items.with(index, value))}
          onRemove={() => setItems(items.toSpliced(index, 1))}
        />
      ))}
      <AddButton label={form.addItem} onClick={() => setItems([...items, starterOf(next)])} />
    </>
  );
}

/** Takes the focus to the field that it adds, or to the first of several. */
export function AddButton({ label, onClick }: { label: string; onClick(): void }): ReactNode {
  const add = ({ currentTarget: { parentElement } }: MouseEvent): void => {
    const known = parentElement?.querySelectorAll(":scope > .value-field").length ?? 0;
    flushSync(onClick);
    const added = parentElement?.querySelectorAll(":scope > .value-field")[known];
    added?.querySelector<HTMLElement>("input, textarea, select, button")?.focus();
  };
  return (
    <Button look="quiet" className="add" icon={Plus} onClick={add}>
      {label}
    </Button>
  );
}
