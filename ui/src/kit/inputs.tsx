import "./controls.css";
import { Search } from "lucide-react";
import { type ComponentProps, type ReactNode, useId } from "react";

/** What ties a control to its label, hint and fault. */
export interface ControlProps {
  id: string;
  "aria-describedby"?: string;
  "aria-invalid"?: true;
}

interface FieldProps {
  label: ReactNode;
  hint?: ReactNode;
  fault?: string;
  children(control: ControlProps): ReactNode;
}

export function Field({ label, hint, fault, children }: FieldProps): ReactNode {
  const id = useId();
  const note = fault ?? hint;
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, "aria-describedby": note ? `${id}-note` : undefined, "aria-invalid": fault ? true : undefined })}
      {note && (
        <p id={`${id}-note`} className="toned" data-tone={fault ? "error" : "neutral"}>
          {note}
        </p>
      )}
    </div>
  );
}

interface CodeFieldProps extends Omit<ComponentProps<"input">, "onChange">, Pick<FieldProps, "label" | "hint"> {
  onChange(text: string): void;
}

/** One line that a program will read, such as a file's name or an id. */
export function CodeField({ label, hint, onChange, ...rest }: CodeFieldProps): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <input
          {...control}
          className="mono"
          spellCheck={false}
          onChange={({ target }) => onChange(target.value)}
          {...rest}
        />
      )}
    </Field>
  );
}

export function Checkbox({ label, ...rest }: ComponentProps<"input"> & { label: ReactNode }): ReactNode {
  return (
    <label className="row">
      <input type="checkbox" {...rest} />
      {label}
    </label>
  );
}

interface SegmentsProps<T extends string> {
  /** For screen readers. */
  label: string;
  /** Each choice with its text, in the order shown. */
  choices: Partial<Record<T, ReactNode>>;
  value: T;
  onChange(value: T): void;
}

/** One of a few choices, all in view. They are radio buttons, so the arrow keys move between them. */
export function Segments<T extends string>({ label, choices, value, onChange }: SegmentsProps<T>): ReactNode {
  const name = useId();
  return (
    <div className="segments" role="radiogroup" aria-label={label}>
      {(Object.keys(choices) as T[]).map((choice) => (
        <label key={choice}>
          <input type="radio" name={name} checked={choice === value} onChange={() => onChange(choice)} />
          {choices[choice]}
        </label>
      ))}
    </div>
  );
}

interface SearchProps extends Omit<ComponentProps<"input">, "onChange"> {
  label: string;
  onChange(text: string): void;
}

/** The first one in the view takes the focus when `/` is pressed. */
export function SearchBox({ label, onChange, ...rest }: SearchProps): ReactNode {
  return (
    <div className="search-box">
      <Search />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        onChange={({ target }) => onChange(target.value)}
        {...rest}
      />
    </div>
  );
}

/** A test of whether a text has every word of the query, in any case. */
export function matcherFor(query: string): (text: string) => boolean {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return (text) => {
    const lower = words.length > 0 ? text.toLowerCase() : "";
    return words.every((word) => lower.includes(word));
  };
}
