import { CellwrightError } from "@cellwright/protocol/errors";
import type { Cause } from "@cellwright/protocol/record/ids";
import { hasRole, owner, type Role } from "@cellwright/protocol/rules/roles";
import { eq } from "drizzle-orm";
import type { Core } from "../core.ts";
import { endTokensOf } from "../lab/assignments/tokens.ts";
import type { Db } from "../store/connect.ts";
import { accounts, apiTokens, passwordLinks, people, sessions } from "./tables.ts";

export interface Rights {
  role: Role;
  onSite: boolean;
}

/** Who is changing the roster. */
export interface Admin {
  name: string;
  cause: Cause;
}

/** better-auth knows people by address. Nothing under `.invalid` can be delivered. */
export const addressOf = (name: string) => `${name}@people.invalid`;

/** By name. `invited` people have yet to set a password. */
export function listPeople(db: Db) {
  const rows = db.select().from(people).leftJoin(accounts, eq(accounts.userId, people.id));
  return rows
    .orderBy(people.id)
    .all()
    .map(({ people: { name, role, onSite, disabled, createdAt }, accounts: account }) => {
      const state: "active" | "invited" | "disabled" = disabled ? "disabled" : account ? "active" : "invited";
      return { name, role, onSite, state, addedAt: createdAt.getTime() };
    });
}

export function readPerson(db: Db, name: string) {
  const person = listPeople(db).find((each) => each.name === name);
  if (person) return person;
  if (name !== owner) throw new CellwrightError("not_found", `Nobody is named ${name}.`);
  throw new CellwrightError("invalid_input", "The owner is whoever has the token, and cannot be changed.");
}

export function addPerson({ store, ledger }: Core, person: Rights & { name: string }, cause: Cause) {
  const { name, role, onSite } = person;
  return store.write(() => {
    if (name === owner || listPeople(store.db).some((other) => other.name === name)) {
      throw new CellwrightError("conflict", `The name ${name} is taken.`);
    }
    const now = new Date();
    const row = { id: name, name, email: addressOf(name), role, onSite, createdAt: now, updatedAt: now };
    store.db.insert(people).values(row).run();
    ledger.addAct({ kind: "person.added", data: { name, role, onSite } }, cause);
  });
}

export function setRights({ store, ledger }: Core, name: string, change: Partial<Rights>, admin: Admin) {
  return store.write(() => {
    const before = readPerson(store.db, name);
    const { role = before.role, onSite = before.onSite } = change;
    if (role !== "admin") keepAnAdmin(store.db, name, admin);
    if (!hasRole({ role }, "engineer")) endTokensOf(store.db, name);
    store.db.update(people).set({ role, onSite }).where(eq(people.id, name)).run();
    ledger.addAct({ kind: "person.changed", data: { name, role, onSite } }, admin.cause);
  });
}

/** Disabling ends a person's sessions, tokens and link for good. Enabling gives back only their password. */
export function setDisabled({ store, ledger }: Core, name: string, disabled: boolean, admin: Admin) {
  return store.write(() => {
    readPerson(store.db, name);
    if (disabled) {
      keepAnAdmin(store.db, name, admin);
      endCredentials(store.db, name);
    }
    store.db.update(people).set({ disabled }).where(eq(people.id, name)).run();
    ledger.addAct({ kind: disabled ? "person.disabled" : "person.enabled", data: { name } }, admin.cause);
  });
}

/** Ends a person's password, and all that may have been got with it. */
export function forgetPassword({ store, ledger }: Core, name: string, admin: Admin) {
  return store.write(() => {
    if (readPerson(store.db, name).state === "disabled") {
      throw new CellwrightError("conflict", `${name} is disabled. Enable them first.`);
    }
    keepAnAdmin(store.db, name, admin);
    endCredentials(store.db, name);
    store.db.delete(accounts).where(eq(accounts.userId, name)).run();
    ledger.addAct({ kind: "person.reset", data: { name } }, admin.cause);
  });
}

function endCredentials(db: Db, name: string): void {
  db.delete(sessions).where(eq(sessions.userId, name)).run();
  db.delete(apiTokens).where(eq(apiTokens.person, name)).run();
  db.delete(passwordLinks).where(eq(passwordLinks.value, name)).run();
  endTokensOf(db, name);
}

/** The owner is exempt: they are plainly not locked out, and must be able to remove an admin who has left. */
function keepAnAdmin(db: Db, leaving: string, admin: Admin): void {
  if (admin.name === owner) return;
  const [only, another] = listPeople(db).filter(({ role, state }) => role === "admin" && state === "active");
  if (another || only?.name !== leaving) return;
  const message = `${leaving} is the last admin who can sign in. Make someone else an admin first.`;
  throw new CellwrightError("conflict", message);
}
