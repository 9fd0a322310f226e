"use client";

import { owner } from "@cellwright/protocol/rules/roles";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useMe } from "../api/me.ts";
import { changePassword, signOut } from "../api/session.ts";
import { Field, NewPassword, submitting } from "../parts/form.tsx";
import { PageHead, Section } from "../parts/layout.tsx";
import { Needs } from "../parts/needs.tsx";
import { Problem } from "../parts/states.tsx";
import { Models } from "./models.tsx";
import { People } from "./people.tsx";
import { Retention } from "./retention.tsx";
import { Tokens } from "./tokens.tsx";
import { Webhooks } from "./webhooks.tsx";

export function SettingsPage() {
  const { name, role, onSite } = useMe();
  const leave = useMutation({ mutationFn: signOut });
  return (
    <div className="settings">
      <PageHead title="Settings" about={`Signed in as ${name}: ${role}, ${onSite ? "on site" : "remote"}`}>
        <button type="button" onClick={() => leave.mutate()}>
          Sign out
        </button>
      </PageHead>
      <Problem error={leave.error} />
      <Needs least="admin">
        <People />
      </Needs>
      <Tokens />
      {name !== owner && <Password name={name} />}
      <Needs least="admin" to="manage people, models, webhooks and retention">
        <Models />
        <Webhooks />
        <Retention />
      </Needs>
    </div>
  );
}

function Password({ name }: { name: string }) {
  const [changes, setChanges] = useState(0);
  const change = useMutation({
    mutationFn: changePassword,
    gcTime: 0,
    onSuccess: () => setChanges(changes + 1),
  });
  const submit = submitting((field) =>
    change.mutate({ name, current: field("current"), password: field("password") }),
  );
  return (
    <Section title="Password">
      <form key={changes} className="card padded stack" method="post" onSubmit={submit}>
        <input hidden readOnly name="name" autoComplete="username" value={name} />
        <div className="password-fields">
          <Field
            label="Current password"
            name="current"
            type="password"
            autoComplete="current-password"
            required
          />
          <NewPassword />
        </div>
        <Problem error={change.error} />
        <div className="row">
          <button type="submit" disabled={change.isPending}>
            Change password
          </button>
          <p className="muted" role="status">
            {change.isSuccess && "Changed. Your other browsers are signed out."}
          </p>
        </div>
      </form>
    </Section>
  );
}
