import { CellwrightError } from "@cellwright/protocol/errors";
import { sha256 } from "@cellwright/protocol/record/signing";
import { hasRole, owner } from "@cellwright/protocol/rules/roles";
import { eq, sql } from "drizzle-orm";
import { people } from "../../people/tables.ts";
import { newSecret } from "../../people/tokens.ts";
import { type Db, prepared } from "../../store/connect.ts";
import { assignments, assignmentTokens } from "./tables.ts";
import { tokenPrefix } from "./wire.ts";

/** How long after its assignment closes a token can still save memory, messages and cost. */
const graceMs = 3600_000;

const byHash = prepared((db) => {
  const { assignment, person, hash } = assignmentTokens;
  return db
    .select({
      assignment,
      person,
      closedAt: assignments.closedAt,
      role: people.role,
      disabled: people.disabled,
    })
    .from(assignmentTokens)
    .innerJoin(assignments, eq(assignments.id, assignment))
    .leftJoin(people, eq(people.id, person))
    .where(eq(hash, sql.placeholder("hash")));
});

/** Ends the assignment's token. Call inside `Store.write`. */
export function endToken(db: Db, assignment: string): void {
  db.delete(assignmentTokens).where(eq(assignmentTokens.assignment, assignment)).run();
}

/** Ends the tokens of all that a person has claimed. Call inside `Store.write`. */
export function endTokensOf(db: Db, person: string): void {
  db.delete(assignmentTokens).where(eq(assignmentTokens.person, person)).run();
}

/** Replaces the assignment's token. Call inside `Store.write`. */
export function issueToken(db: Db, assignment: string, person: string): string {
  const token = newSecret().replace("cw_", tokenPrefix);
  endToken(db, assignment);
  db.insert(assignmentTokens)
    .values({ assignment, person, hash: sha256(token) })
    .run();
  return token;
}

/** The id of the assignment that a token reaches. */
export function assignmentOf(db: Db, token: string): string {
  const refusal = (cause: string) => new CellwrightError("unauthorized", cause);
  const row = byHash(db).get({ hash: sha256(token) });
  if (!row) {
    throw refusal(
      "This is no assignment's token. One ends when its agent leaves, when the assignment is claimed again, or when its claimer is reset, disabled or no longer an engineer.",
    );
  }
  const { assignment, person, closedAt, role, disabled } = row;
  if (closedAt !== null && Date.now() - closedAt > graceMs) throw refusal("The assignment has closed.");
  // A claim may be committed just after the change that ended its claimer's other tokens.
  if (person !== owner && (disabled || !role || !hasRole({ role }, "engineer"))) {
    throw refusal(`${person} claimed this assignment, and no longer has the engineer role.`);
  }
  return assignment;
}
