import { type MouseEvent, type ReactNode, useEffect, useId, useRef, useState } from "react";
import { HoldAll, HoldNotices } from "../fleet/holding.tsx";
import { Problem } from "./states.tsx";

/** A modal, open for as long as it is rendered. It shuts the page's hold button off, so it has its own. */
export function Dialog({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose(): void;
  children: ReactNode;
}) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={onClose}>
      <div className="stack dialog-body">
        <h2 id={id}>{title}</h2>
        {children}
      </div>
      {/* Last, so that focus does not start on it. It is drawn over the header's own. */}
      <div className="dialog-hold">
        <HoldAll />
      </div>
      <HoldNotices unsettledOnly />
    </dialog>
  );
}

/** A button, and the dialog of the same name that it opens. */
export function DialogButton({ title, children }: { title: string; children: ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" onClick={() => setOpen(true)}>
        {title}
      </button>
      {open && (
        <Dialog title={title} onClose={() => setOpen(false)}>
          {children}
        </Dialog>
      )}
    </>
  );
}

/** The end of a dialog's form: why it was refused, a way back, and the button that sends it. */
export function DialogFoot({ action, error, busy }: { action: string; error: unknown; busy: boolean }) {
  return (
    <>
      <Problem error={error} />
      <div className="row trailing">
        <CloseDialog />
        <button type="submit" className="primary" disabled={busy}>
          {action}
        </button>
      </div>
    </>
  );
}

export function CloseDialog({ label = "Back" }: { label?: string }) {
  const close = ({ currentTarget }: MouseEvent) => currentTarget.closest("dialog")?.close();
  return (
    <button type="button" onClick={close}>
      {label}
    </button>
  );
}
