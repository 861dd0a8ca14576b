import { Plus, X } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import type { ConnectForm, Pair } from "../../../../src/faces/web/servers/form.js";
import { Button, IconButton } from "../../kit/Button.js";
import { Field, Segments } from "../../kit/inputs.js";
import { useText } from "../../text/index.js";

export interface FormProps {
  form: ConnectForm;
  change(fields: Partial<ConnectForm>): void;
}

type TextName = { [Name in keyof ConnectForm]: string extends ConnectForm[Name] ? Name : never }[keyof ConnectForm];

/** Commands, URLs and tokens are not prose. */
const VERBATIM = { className: "mono", spellCheck: false, autoComplete: "off", autoCapitalize: "off" };

interface TextFieldProps extends FormProps, Pick<ComponentProps<"input">, "placeholder" | "type" | "list" | "ref"> {
  name: TextName;
  hint?: ReactNode;
  /** Makes it a text area of this height. */
  rows?: number;
}

export function TextField({ form, change, name, hint, rows, ...rest }: TextFieldProps): ReactNode {
  const { fields } = useText().connect;
  const shared = {
    ...VERBATIM,
    value: form[name],
    onChange: ({ target }: { target: { value: string } }) => change({ [name]: target.value }),
  };
  return (
    <Field label={fields[name]} hint={hint}>
      {(control) =>
        rows ? (
          <textarea {...control} {...shared} rows={rows} placeholder={rest.placeholder} />
        ) : (
          <input {...control} {...shared} {...rest} />
        )
      }
    </Field>
  );
}

type ChoiceName = Exclude<keyof ConnectForm, TextName | "env" | "headers">;

interface ChoiceProps<Name extends ChoiceName> extends FormProps {
  name: Name;
  choices: Partial<Record<ConnectForm[Name], string>>;
}

export function Choice<Name extends ChoiceName>({ form, change, name, choices }: ChoiceProps<Name>): ReactNode {
  const label = useText().connect.fields[name];
  return (
    <div className="field">
      <span className="field-title">{label}</span>
      <Segments label={label} choices={choices} value={form[name]} onChange={(value) => change({ [name]: value })} />
    </div>
  );
}

export function PairsField({ form, change, name }: FormProps & { name: "env" | "headers" }): ReactNode {
  const { fields, pairs } = useText().connect;
  const text = pairs[name];
  const rows: Pair[] = form[name].length > 0 ? form[name] : [["", ""]];
  const set = (index: number, ...row: Pair[]): void =>
    change({ [name]: [...rows.slice(0, index), ...row, ...rows.slice(index + 1)] });
  return (
    <fieldset className="field pairs">
      <legend className="field-title">{fields[name]}</legend>
      {rows.map(([key, value], index) => (
        <div key={index} className="row">
          <input
            {...VERBATIM}
            aria-label={text.name}
            placeholder={text.example}
            value={key}
            onChange={({ target }) => set(index, [target.value, value])}
          />
          <input
            {...VERBATIM}
            type={name === "headers" ? "password" : "text"}
            aria-label={text.value}
            placeholder={pairs.value}
            value={value}
            onChange={({ target }) => set(index, [key, target.value])}
          />
          <IconButton icon={X} label={text.remove} onClick={() => set(index)} />
        </div>
      ))}
      <Button look="quiet" icon={Plus} onClick={() => set(rows.length, ["", ""])}>
        {text.add}
      </Button>
    </fieldset>
  );
}
