import { report } from "@cellwright/host/command";
import type { Role } from "@cellwright/protocol/rules/roles";
import { withCloud } from "./session.ts";
import { listText } from "./text.ts";

const when = (at: number | null) => (at === null ? "never" : new Date(at).toLocaleString());

export async function list(options: { all?: boolean }): Promise<void> {
  const tokens = await withCloud(({ api }) => api.tokens.list.query(options));
  const rows = tokens.map(({ person, name, role, createdAt, expiresAt, expired }) => [
    person,
    name,
    role,
    when(createdAt),
    expired ? "expired" : when(expiresAt),
  ]);
  const empty = "There are no tokens. Make one with: cellwright tokens create NAME";
  report(tokens, listText([["PERSON", "TOKEN", "ROLE", "MADE", "EXPIRES"], ...rows], empty));
}

export async function create(name: string, options: { role?: Role; days?: number }): Promise<void> {
  const made = await withCloud(({ api }) => api.tokens.create.mutate({ name, ...options }));
  report(made, made.token);
}

export async function revoke(name: string, options: { person?: string }): Promise<void> {
  const revoked = await withCloud(({ api }) => api.tokens.revoke.mutate({ name, ...options }));
  report(revoked, `The token ${name} of ${revoked.person} is revoked.`);
}
