import { type ReactNode, useState } from "react";
import { Dialog, DialogFoot } from "../../parts/dialog.tsx";
import { Field, submitting } from "../../parts/form.tsx";

interface AskDialogProps {
  title: string;
  label: string;
  hint?: string;
  start?: string;
  action: string;
  /** The dialog stays open, and says why, if this throws or rejects. */
  onAnswer(answer: string, field: (name: string) => string): unknown;
  onClose(): void;
  /** More fields. */
  children?: ReactNode;
}

/** A modal that asks for one line of text. */
export function AskDialog({
  title,
  label,
  hint,
  start,
  action,
  onAnswer,
  onClose,
  children,
}: AskDialogProps) {
  const [error, setError] = useState<unknown>();
  const [isBusy, setBusy] = useState(false);
  async function answer(field: (name: string) => string) {
    setBusy(true);
    try {
      await onAnswer(field("answer"), field);
      onClose();
    } catch (failure) {
      setError(failure);
      setBusy(false);
    }
  }
  return (
    <Dialog title={title} onClose={onClose}>
      <form className="stack" onSubmit={submitting(answer)}>
        <Field
          label={label}
          hint={hint}
          name="answer"
          defaultValue={start}
          onFocus={({ target }) => target.select()}
        />
        {children}
        <DialogFoot action={action} error={error} busy={isBusy} />
      </form>
    </Dialog>
  );
}
