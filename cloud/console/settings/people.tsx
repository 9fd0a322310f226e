import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useMe } from "../api/me.ts";
import { client, type Outputs, queryClient, trpc } from "../api/trpc.ts";
import { AskFirst } from "../parts/ask-first.tsx";
import { Badge } from "../parts/badge.tsx";
import { Field, submitting, Tick } from "../parts/form.tsx";
import { moment } from "../parts/format.ts";
import { Section } from "../parts/layout.tsx";
import { Loaded, Problem } from "../parts/states.tsx";
import { asRole, RoleField, RoleOptions } from "./role-select.tsx";
import { ShownOnce } from "./shown-once.tsx";

type Person = Outputs["people"]["list"][number];
type Invitation = Outputs["people"]["add"];

/** Disabling and resetting a person end their tokens too. */
const refresh = () =>
  Promise.all([trpc.people, trpc.tokens].map((route) => queryClient.invalidateQueries(route.pathFilter())));

export function People() {
  const people = useQuery(trpc.people.list.queryOptions());
  const [invitation, setInvitation] = useState<Invitation>();
  const add = useMutation(trpc.people.add.mutationOptions({ onSuccess: setInvitation, onSettled: refresh }));
  const submit = submitting((field, form) =>
    add.mutate(
      { name: field("name").trim(), role: asRole(field("role")), onSite: field("onSite") !== "" },
      { onSuccess: () => form.reset() },
    ),
  );
  return (
    <Section title="People">
      <p className="muted small">
        Viewers read and may hold. Operators also answer prompts and arm, engineers also deploy, and admins
        also enrol cells and manage people. Only someone on site can close a hands-on reset.
      </p>
      <Loaded query={people}>
        {(all) => (
          <ul className="card listing">
            {all.map((person) => (
              <PersonRow key={person.name} person={person} onInvited={setInvitation} />
            ))}
            <li>
              <form className="inline-form" onSubmit={submit}>
                <Field label="Person's name" name="name" placeholder="ada" required />
                <RoleField initial="operator" />
                <Tick label="On site" name="onSite" />
                <button type="submit" className="primary" disabled={add.isPending}>
                  Add person
                </button>
              </form>
              <Problem error={add.error} />
            </li>
          </ul>
        )}
      </Loaded>
      {invitation && (
        <ShownOnce
          title={`A link for ${invitation.name}`}
          secret={invitation.link}
          onClose={() => setInvitation(undefined)}
        >
          Give them this to choose a password. It works once, until {moment(invitation.expiresAt)}.
        </ShownOnce>
      )}
    </Section>
  );
}

function PersonRow({ person, onInvited }: { person: Person; onInvited(invitation: Invitation): void }) {
  const { name, state } = person;
  const isMe = useMe().name === name;
  const set = useMutation(trpc.people.set.mutationOptions({ onSettled: refresh }));
  const enable = useMutation(trpc.people.enable.mutationOptions({ onSettled: refresh }));
  const { role = person.role, onSite = person.onSite } = set.isPending ? set.variables : {};
  return (
    <li>
      <div>
        <strong>{name}</strong> {isMe && <span className="muted">(you)</span>}
        {state !== "active" && <Badge tone="absent" label={state === "invited" ? "Invited" : "Disabled"} />}
      </div>
      <div className="row">
        <select
          aria-label={`Role of ${name}`}
          value={role}
          onChange={({ target }) => set.mutate({ name, role: asRole(target.value) })}
        >
          <RoleOptions />
        </select>
        <Tick
          label="On site"
          aria-label={`On site: ${name}`}
          checked={onSite}
          onChange={({ target }) => set.mutate({ name, onSite: target.checked })}
        />
        {state === "disabled" && (
          <button type="button" aria-label={`Enable ${name}`} onClick={() => enable.mutate({ name })}>
            Enable
          </button>
        )}
        {/* Resetting oneself would sign out the only page that shows the new link. */}
        {state !== "disabled" && !isMe && (
          <div className="row">
            <AskFirst
              verb="Reset"
              subject={name}
              act={() => client.people.reset.mutate({ name }).then(onInvited).then(refresh)}
            >
              <p className="muted">
                Their password, sessions and tokens end now. You get a new link to give them.
              </p>
            </AskFirst>
            <AskFirst
              verb="Disable"
              subject={name}
              act={() => client.people.disable.mutate({ name }).then(refresh)}
            >
              <p className="muted">
                Their sessions and tokens end now. Enabling gives back only their password.
              </p>
            </AskFirst>
          </div>
        )}
      </div>
      <Problem error={set.error ?? enable.error} />
    </li>
  );
}
