import { randomBytes } from "node:crypto";
import { CellwrightError } from "@cellwright/protocol/errors";
import { nameSchema } from "@cellwright/protocol/parse";
import type { Cause } from "@cellwright/protocol/record/ids";
import { sha256 } from "@cellwright/protocol/record/signing";
import { bucketMs } from "@cellwright/protocol/rules/periods";
import { type Caller, hasRole, roles } from "@cellwright/protocol/rules/roles";
import { and, eq } from "drizzle-orm";
import { z } from "zod";
import type { Core } from "../core.ts";
import { apiTokens } from "./tables.ts";

const maxTokens = 100;

export const tokenRequestSchema = z.object({
  name: nameSchema,
  role: z.enum(roles).optional(),
  days: z.number().positive().max(3650).optional(),
});

/** 256 random bits, which need no slow hash. */
export const newSecret = () => `cw_${randomBytes(32).toString("base64url")}`;

/** One person's tokens, or everyone's. */
export function listTokens({ store }: Core, of?: string) {
  const { person, name, role, createdAt, expiresAt } = apiTokens;
  const rows = store.db.select({ person, name, role, createdAt, expiresAt }).from(apiTokens);
  return rows
    .where(of === undefined ? undefined : eq(person, of))
    .orderBy(person, name)
    .all()
    .map((token) => ({ ...token, expired: token.expiresAt !== null && token.expiresAt <= Date.now() }));
}

/** A token made with another token outlives it no more than it outranks it. Call inside `Store.write`. */
export function createToken(
  core: Core,
  request: z.infer<typeof tokenRequestSchema>,
  by: Caller,
  cause: Cause,
) {
  const { name, role = by.role, days = Infinity } = request;
  if (!hasRole(by, role)) {
    throw new CellwrightError("forbidden", `${by.actor} has the ${by.role} role, so cannot give ${role}.`);
  }
  const held = listTokens(core, by.name);
  if (held.some((token) => token.name === name)) {
    throw new CellwrightError(
      "conflict",
      `You have a token named ${name}. Revoke it, or choose another name.`,
    );
  }
  if (held.length >= maxTokens) {
    throw new CellwrightError("too_large", `You have ${maxTokens} tokens, the limit. Revoke one first.`);
  }
  const createdAt = Date.now();
  const end = Math.min(Math.round(createdAt + days * bucketMs.day), by.token?.expiresAt ?? Infinity);
  const data = { person: by.name, name, role, expiresAt: Number.isFinite(end) ? end : null };
  const token = newSecret();
  core.store.db
    .insert(apiTokens)
    .values({ ...data, createdAt, hash: sha256(token) })
    .run();
  core.ledger.addAct({ kind: "token.created", data }, cause);
  return { ...data, token };
}

export function revokeToken({ store, ledger }: Core, data: { person: string; name: string }, cause: Cause) {
  const { person, name } = data;
  return store.write(() => {
    const match = and(eq(apiTokens.person, person), eq(apiTokens.name, name));
    if (store.db.delete(apiTokens).where(match).run().changes === 0) {
      throw new CellwrightError("not_found", `${person} has no token named ${name}.`);
    }
    ledger.addAct({ kind: "token.revoked", data: { person, name } }, cause);
  });
}
