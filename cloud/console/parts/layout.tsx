import { type ReactNode, useId } from "react";

/** A page's one heading, with a line about it and its actions. */
export function PageHead({
  title,
  about,
  children,
}: {
  title: ReactNode;
  about?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <div className="page-head">
      <div>
        <h1>{title}</h1>
        {about && <p className="muted">{about}</p>}
      </div>
      {children && <div className="row">{children}</div>}
    </div>
  );
}

export function Section({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ReactNode;
  children: ReactNode;
}) {
  const id = useId();
  return (
    <section className="section" aria-labelledby={id}>
      <div className="section-head">
        <h2 id={id}>{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

/** Labelled values. Those that are null or undefined are left out. */
export function Facts({ facts, inCard = false }: { facts: Record<string, ReactNode>; inCard?: boolean }) {
  const known = Object.entries(facts).filter(([, value]) => value !== null && value !== undefined);
  return (
    <dl className={inCard ? "facts" : "facts card"}>
      {known.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Choices<Value extends string>(props: {
  label: string;
  options: Record<Value, string>;
  value: Value | undefined;
  onChange(value: NoInfer<Value>): void;
}) {
  return (
    <fieldset className="choices" aria-label={props.label}>
      {(Object.keys(props.options) as Value[]).map((value) => (
        <button
          key={value}
          type="button"
          aria-pressed={value === props.value}
          onClick={() => props.onChange(value)}
        >
          {props.options[value]}
        </button>
      ))}
    </fieldset>
  );
}
