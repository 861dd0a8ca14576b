import { Ellipsis } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useContext, useState } from "react";
import type { Json } from "../../../../../src/base/json/value.js";
import { showValue } from "../../../../../src/base/schema/model/violation.js";
import { visible } from "../../../../../src/base/text/escape.js";
import { useText } from "../../../text/index.js";
import { type FieldProps, FormContext } from "./context.js";
import { type Draft, draftOf, jsonTextOf, NULL, read } from "./draft.js";
import { adapted, type Variant } from "./variants.js";

interface Option {
  label: string;
  draft(): Draft | undefined;
}

const EMPTY: Partial<Record<Variant["control"], Json>> = { string: "", array: [], object: {} };

/** A menu of values that a field's control cannot express: absent, empty, null, any JSON, and stored parameters. */
export function FieldMenu({
  field,
  variant,
  fallback,
}: {
  field: FieldProps;
  variant: Variant;
  fallback?: Json;
}): ReactNode {
  const { form } = useText().explore;
  const { root, stored = [] } = useContext(FormContext);
  const { name, schema, draft, isItem, onChange } = field;
  // A large form would otherwise hold the whole store once for each field.
  const [isWanted, setWanted] = useState(false);
  const [empty, { value, fault }] = [EMPTY[variant.control], read(draft)];
  const isJson = draft?.type === "json";
  const own = [
    !isItem && { label: form.leaveOut, draft: () => undefined },
    fallback !== undefined && {
      label: form.send(`${showValue(fallback)} (${form.default})`),
      draft: () => draftOf(fallback),
    },
    empty !== undefined && { label: form.send(showValue(empty)), draft: () => draftOf(empty) },
    { label: form.send("null"), draft: () => NULL },
    !isJson && !fault && { label: form.asJson, draft: (): Draft => ({ type: "json", text: jsonTextOf(draft) }) },
    isJson && !fault && { label: form.asField, draft: () => (value === undefined ? undefined : draftOf(value)) },
  ].filter((option) => option !== false);
  const kept = (isWanted ? stored : []).map((entry) => ({
    label: `${entry.name} = ${showValue(entry.value)}${entry.source ? ` · ${entry.source}` : ""}`,
    draft: () => adapted(entry.value, schema, root) ?? draftOf(entry.value),
  }));
  const all: Option[] = [...own, ...kept];
  const show = (option: Option): ReactNode => (
    <option key={all.indexOf(option)} value={all.indexOf(option)}>
      {visible(option.label)}
    </option>
  );
  return (
    <span className="field-menu" title={form.menu(visible(name))}>
      <Ellipsis />
      <select
        aria-label={form.menu(visible(name))}
        value=""
        onFocus={() => setWanted(true)}
        onPointerEnter={() => setWanted(true)}
        onKeyDown={openInsteadOfChoosing}
        onChange={({ target }) => onChange(all[Number(target.value)]?.draft())}
      >
        <option value="" hidden />
        {own.map(show)}
        {kept.length > 0 && <optgroup label={form.stored}>{kept.map(show)}</optgroup>}
      </select>
    </span>
  );
}

/** A closed select takes an arrow or a letter as a choice, which here would replace the value unseen. */
function openInsteadOfChoosing(event: KeyboardEvent<HTMLSelectElement>): void {
  const { key, ctrlKey, metaKey, altKey, target, currentTarget } = event;
  const isChoosing = /^(?:Arrow.+|Page.+|Home|End)$/.test(key) || (/^\S$/u.test(key) && !ctrlKey && !metaKey);
  if (!isChoosing || altKey || target !== currentTarget) return;
  event.preventDefault();
  currentTarget.showPicker?.();
}
