import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { client, type Outputs } from "../api/trpc.ts";
import { Badge } from "../parts/badge.tsx";
import { Copyable } from "../parts/copyable.tsx";
import { CloseDialog, DialogButton, DialogFoot } from "../parts/dialog.tsx";
import { Field, submitting, Tick } from "../parts/form.tsx";
import { moment } from "../parts/format.ts";
import { readLabels } from "./label-text.ts";
import { useCells } from "./use-cells.ts";

export function Enrol() {
  return (
    <DialogButton title="Enrol a cell">
      <Invite />
    </DialogButton>
  );
}

function Invite() {
  const [name, setName] = useState("");
  const taken = useCells().cells.some(({ id }) => id === name);
  const add = useMutation({
    gcTime: 0,
    mutationFn(field: (name: string) => string) {
      const labels = field("labels").trim();
      return client.cells.add.mutate({
        cell: name,
        // None given keeps those of a cell that is replaced.
        labels: labels ? readLabels(labels) : undefined,
        host: field("host").trim() || undefined,
        replace: field("replace") !== "",
      });
    },
  });
  if (add.data) return <Invitation {...add.data} replacing={add.variables("replace") !== ""} />;
  return (
    <form className="stack" onSubmit={submitting((field) => add.mutate(field))}>
      <Field
        label="Name"
        placeholder="bench-3"
        required
        onChange={({ target }) => setName(target.value.trim())}
      />
      {taken && <Tick name="replace" label={`Replace ${name}, and cut its present key off`} required />}
      <JoiningFields />
      <DialogFoot action="Make the command" error={add.error} busy={add.isPending} />
    </form>
  );
}

/** The fields `labels` and `host`, for a cell or a pool. */
export function JoiningFields() {
  return (
    <>
      <Field
        label="Labels"
        name="labels"
        placeholder="room=b12"
        hint="Optional. Deployments choose cells by label."
      />
      <Field
        label="Cloud's address"
        name="host"
        hint="Optional. The host name to dial, if it is not the cloud's own."
      />
    </>
  );
}

export function HostWarning({ warning }: { warning?: string | null }) {
  return warning && <p className="aside-note">{warning.replace("with --host", "in this form")}</p>;
}

function Invitation({
  cell,
  command,
  expiresAt,
  warning,
  replacing,
}: Outputs["cells"]["add"] & { replacing: boolean }) {
  const joined = useCells().cells.some(({ id, online }) => id === cell && online);
  return (
    <>
      <p>
        Run this on the robot PC, with the cell's profile for <code>PROFILE</code>. It works once, until{" "}
        {moment(expiresAt)}.
      </p>
      <Copyable text={command} />
      <HostWarning warning={warning} />
      <div className="row spread">
        {/* A cell that is being replaced may be online under its old key. */}
        <span role="status">
          {!replacing && (
            <Badge
              tone={joined ? "good" : "absent"}
              label={joined ? `${cell} has joined` : `Waiting for ${cell}`}
            />
          )}
        </span>
        <CloseDialog label="Close" />
      </div>
    </>
  );
}
