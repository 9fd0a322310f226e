import { useMutation, useQuery } from "@tanstack/react-query";
import { client, queryClient, trpc } from "../api/trpc.ts";
import { AskFirst } from "../parts/ask-first.tsx";
import { Copyable } from "../parts/copyable.tsx";
import { CloseDialog, DialogButton, DialogFoot } from "../parts/dialog.tsx";
import { Field, submitting } from "../parts/form.tsx";
import { count } from "../parts/format.ts";
import { Section } from "../parts/layout.tsx";
import { Needs } from "../parts/needs.tsx";
import { Problem } from "../parts/states.tsx";
import { Labels } from "./cell-facts.tsx";
import { HostWarning, JoiningFields } from "./enrol.tsx";
import { readLabels } from "./label-text.ts";

const refresh = () => queryClient.invalidateQueries(trpc.pools.pathFilter());

/** Nothing until there is a pool. Its workers are among the cells. */
export function Pools() {
  const { data: pools = [], error } = useQuery(trpc.pools.list.queryOptions());
  if (pools.length === 0) return <Problem error={error} />;
  return (
    <Section title="Pools of simulated workers">
      <ul className="card listing">
        {pools.map(({ name, size, labels, workers, online }) => (
          <li key={name}>
            <div>
              <strong>{name}</strong>
              <small>
                {online} online, {workers.length} of {count(size, "seat")} taken
              </small>
            </div>
            <Labels labels={labels} />
            <Needs least="admin">
              <AskFirst
                verb="Revoke"
                subject={`the pool ${name}`}
                act={() => client.pools.revoke.mutate({ name }).then(refresh)}
              >
                <p className="muted">
                  Its token stops working, and its workers are cut off. Their history stays.
                </p>
              </AskFirst>
            </Needs>
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function AddPool() {
  return (
    <DialogButton title="Add a pool">
      <PoolForm />
    </DialogButton>
  );
}

function PoolForm() {
  const add = useMutation({
    gcTime: 0,
    mutationFn: (field: (name: string) => string) =>
      client.pools.add.mutate({
        name: field("name").trim(),
        size: Number(field("size")),
        labels: readLabels(field("labels")),
        host: field("host").trim() || undefined,
      }),
    onSuccess: refresh,
  });
  if (add.data) {
    return (
      <>
        <p>Run this once for each core, on any machine. Its token is not shown again.</p>
        <Copyable text={`CELLWRIGHT_POOL_TOKEN=${add.data.token} cellwright-edge worker`} />
        <HostWarning warning={add.data.warning} />
        <div className="row trailing">
          <CloseDialog label="Close" />
        </div>
      </>
    );
  }
  return (
    <form className="stack" onSubmit={submitting((field) => add.mutate(field))}>
      <p className="muted">Simulated cells on other machines enrol themselves with a pool's token.</p>
      <Field label="Name" name="name" placeholder="farm" required />
      <Field label="Most workers" name="size" type="number" min={1} defaultValue={100} required />
      <JoiningFields />
      <DialogFoot action="Make the command" error={add.error} busy={add.isPending} />
    </form>
  );
}
