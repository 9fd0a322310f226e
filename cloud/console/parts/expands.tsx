import { type ReactNode, useState } from "react";

/** Details that are drawn only while open, since a long list has hundreds. */
export function Expands({
  summary,
  clipped,
  children,
}: {
  summary: ReactNode;
  clipped?: boolean;
  children(): ReactNode;
}) {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className={clipped ? "clipped" : undefined}>{summary}</summary>
      {open && children()}
    </details>
  );
}
