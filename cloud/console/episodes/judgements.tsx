import { whyUncorrectable } from "@cellwright/protocol/rules/corrections";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { type Episode, trpc } from "../api/trpc.ts";
import { Confirm } from "../parts/confirm.tsx";
import { Field } from "../parts/form.tsx";
import { moment, nameOf } from "../parts/format.ts";

/** Who judged the episode or corrected its verdict, oldest first. */
export function Judgements({ episode: { judgements } }: { episode: Episode }) {
  if (!judgements) return null;
  return (
    <ol className="judgements" aria-label="Judgements">
      {judgements.map(({ by, at, from, to, note }, index) => (
        <li key={index}>
          <strong>{from === "pending" ? `Judged as ${to}` : `Corrected from ${from} to ${to}`}</strong>{" "}
          <span className="muted">
            by {nameOf(by)}, {moment(at)}
          </span>
          {note && <p>{note}</p>}
        </li>
      ))}
    </ol>
  );
}

export function CorrectVerdict({ episode }: { episode: Episode }) {
  // Fixed on opening, so that someone else's correction meanwhile cannot turn this one round.
  const [success, setSuccess] = useState<boolean>();
  const opposite = episode.outcome !== "succeeded";
  if (episode.final || whyUncorrectable(episode, opposite)) return null;
  return (
    <>
      <button type="button" onClick={() => setSuccess(opposite)}>
        Correct verdict
      </button>
      {success !== undefined && (
        <Correction id={episode.id} success={success} onClose={() => setSuccess(undefined)} />
      )}
    </>
  );
}

function Correction({ id, success, onClose }: { id: string; success: boolean; onClose(): void }) {
  const [note, setNote] = useState("");
  const correct = useMutation(trpc.episodes.correct.mutationOptions({ onSuccess: onClose }));
  return (
    <Confirm
      title="Correct this verdict?"
      action={success ? "Mark as succeeded" : "Mark as failed"}
      mutation={{ error: correct.error, isPending: correct.isPending || note.trim() === "" }}
      onConfirm={() => correct.mutate({ id, success, note })}
      onClose={onClose}
    >
      <p className="muted">
        Its deployment's counts change, and the earlier verdict stays on record. No rollback is undone.
      </p>
      <Field
        label="Why was it wrong?"
        required
        maxLength={2000}
        autoCapitalize="sentences"
        spellCheck
        value={note}
        onChange={(event) => setNote(event.target.value)}
      />
    </Confirm>
  );
}
