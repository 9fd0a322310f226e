import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useMe } from "../api/me.ts";
import { type Cell, trpc } from "../api/trpc.ts";
import { Confirm } from "../parts/confirm.tsx";
import { count, nameOf } from "../parts/format.ts";
import { awaitsHold, stopsOf } from "./cell-status.ts";

/** A simulated cell is `ready` in spite of a fault, which its next reset clears. */
export function HoldList({ holds, ready }: { holds: Cell["holds"]; ready?: boolean }) {
  if (holds.length === 0) return null;
  return (
    <ul className="holds">
      {holds.map(({ id, kind, by, reason, confirmed }) => (
        <li key={id} data-tone="stop">
          {reason || "No reason given."}
          <small>
            {kind === "fault" ? "Fault" : "Hold"} · {nameOf(by)}
            {!confirmed && " · not yet confirmed by the cell"}
            {ready && kind === "fault" && " · the next episode's reset clears it"}
          </small>
        </li>
      ))}
    </ul>
  );
}

/** Clears only the holds that were listed when the question opened. If another comes, the cell refuses. */
export function Rearm({ cell, stale }: { cell: Cell; stale: boolean }) {
  const [shown, setShown] = useState<Cell["holds"] | null>(null);
  const close = () => setShown(null);
  const arm = useMutation(trpc.cells.arm.mutationOptions({ onSuccess: close }));
  const { may } = useMe();
  const stops = stopsOf(cell);
  const verb = stops.length > 0 ? "Re-arm" : "Arm";
  // A cell that waits for a reset reports itself as not armed, whether or not it will be afterwards.
  const needed = stops.length > 0 || (!cell.armed && cell.holds.length === 0);

  function ask() {
    arm.reset();
    setShown(stops);
  }

  return (
    <>
      {cell.online && needed && may("operator") && (
        <button
          type="button"
          aria-label={`${verb} ${cell.id}`}
          disabled={stale || awaitsHold(cell)}
          onClick={ask}
        >
          {verb}
        </button>
      )}
      {shown && (
        <Confirm
          title={`${verb} ${cell.id}?`}
          action={shown.length > 0 ? `Clear ${count(shown.length, "hold")} and arm` : "Arm"}
          mutation={arm}
          onConfirm={() => arm.mutate({ cell: cell.id, clears: shown.map(({ id }) => id) })}
          onClose={close}
        >
          <p className="muted">
            {(cell.kind ?? "arm") === "arm"
              ? "The arm may move at once. Check that its workspace is clear."
              : "The robot may move at once."}
          </p>
          <HoldList holds={shown} />
          {!cell.simulated && (
            <p className="aside-note">
              Unless its profile allows remote arming, a physical cell refuses this. Run{" "}
              <code>cellwright-edge arm</code> at its PC.
            </p>
          )}
        </Confirm>
      )}
    </>
  );
}
