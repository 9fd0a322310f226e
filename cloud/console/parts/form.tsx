import { passwordLength } from "@cellwright/protocol/rules/passwords";
import { type ComponentProps, type FormEvent, type ReactNode, useId, useState } from "react";

/** A submit handler that is given each field's text by name. An unticked box reads as "". */
export function submitting(handle: (field: (name: string) => string, form: HTMLFormElement) => void) {
  return (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    const data = new FormData(event.currentTarget);
    handle((name) => String(data.get(name) ?? ""), event.currentTarget);
  };
}

interface Labelled {
  label: string;
  /** Read out after the label, and no part of the control's name. */
  hint?: string;
}

function Control(
  props: Labelled & { children(ids: { id: string; "aria-describedby"?: string }): ReactNode },
) {
  const id = useId();
  const hintId = props.hint ? `${id}-hint` : undefined;
  return (
    <div className="field">
      <label htmlFor={id}>{props.label}</label>
      {props.children({ id, "aria-describedby": hintId })}
      {hintId && <small id={hintId}>{props.hint}</small>}
    </div>
  );
}

/** A labelled input, which a phone's keyboard leaves as typed. */
export function Field({ label, hint, ...input }: Labelled & ComponentProps<"input">) {
  return (
    <Control label={label} hint={hint}>
      {(ids) => <input autoCapitalize="none" autoComplete="off" spellCheck={false} {...input} {...ids} />}
    </Control>
  );
}

export function Select({ label, hint, ...select }: Labelled & ComponentProps<"select">) {
  return (
    <Control label={label} hint={hint}>
      {(ids) => <select {...select} {...ids} />}
    </Control>
  );
}

/** Each value, with its label. */
export function Options({ options }: { options: Record<string, string> }) {
  return Object.entries(options).map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));
}

/** Rarer fields. It opens by itself when one of them stops the form from being sent. */
export function Fold({ title, open, children }: { title: string; open?: boolean; children: ReactNode }) {
  return (
    <details className="fold" open={open} onInvalid={(event) => event.currentTarget.setAttribute("open", "")}>
      <summary>{title}</summary>
      {children}
    </details>
  );
}

export function Picker<Option extends { label: string }>(props: {
  label: string;
  options: Option[];
  hint: string | undefined;
  onPick(option: NoInfer<Option> | undefined): void;
}) {
  const { options, onPick, ...labelled } = props;
  return (
    <Select {...labelled} onChange={(event) => onPick(options[event.target.selectedIndex])}>
      {options.map(({ label }) => (
        <option key={label}>{label}</option>
      ))}
    </Select>
  );
}

export function Tick({ label, ...input }: { label: string } & ComponentProps<"input">) {
  return (
    <label className="tick">
      <input type="checkbox" {...input} />
      {label}
    </label>
  );
}

/** The fields `password` and `again`. The form cannot be sent while they differ. */
export function NewPassword() {
  const [password, setPassword] = useState("");
  const [again, setAgain] = useState("");
  const secret = { type: "password", autoComplete: "new-password", required: true };
  return (
    <>
      <Field
        {...secret}
        label="New password"
        name="password"
        hint={`At least ${passwordLength.min} characters.`}
        minLength={passwordLength.min}
        onChange={({ target }) => setPassword(target.value)}
      />
      <Field
        {...secret}
        label="The same again"
        name="again"
        ref={(input) => input?.setCustomValidity(again === password ? "" : "The two passwords differ.")}
        onChange={({ target }) => setAgain(target.value)}
      />
    </>
  );
}
