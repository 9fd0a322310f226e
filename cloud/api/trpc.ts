import { CellwrightError, type Failure, toFailure } from "@cellwright/protocol/errors";
import { describeIssue } from "@cellwright/protocol/parse";
import { type Cause, newId } from "@cellwright/protocol/record/ids";
import { type Caller, hasRole, type Person, type Role } from "@cellwright/protocol/rules/roles";
import { initTRPC, type TRPCDefaultErrorShape, TRPCError } from "@trpc/server";
import { ZodError } from "zod";
import type { Audit } from "../audit/audit.ts";
import type { Core } from "../core.ts";
import type { Invitation } from "../fleet/cells.ts";
import type { Fleet } from "../fleet/fleet.ts";
import type { Deployments } from "../jobs/deployments.ts";
import type { Scheduler } from "../jobs/scheduler.ts";
import type { Assignments } from "../lab/assignments/assignments.ts";
import type { Comparisons } from "../lab/comparison/comparisons.ts";
import type { Explorations } from "../lab/exploration/explorations.ts";
import type { Searches } from "../lab/search/searches.ts";
import type { Authority } from "../link/authority.ts";
import type { Models } from "../models/models.ts";
import type { Passwords } from "../people/passwords.ts";
import type { Pools } from "../pools/pools.ts";
import type { Prompts } from "../prompts/prompts.ts";
import type { Retention } from "../retention/retention.ts";
import type { Access } from "./access.ts";
import type { Batch } from "./batch.ts";
import { statusOf } from "./failures.ts";

export interface Services {
  core: Core;
  fleet: Fleet;
  deployments: Deployments;
  scheduler: Scheduler;
  prompts: Prompts;
  audit: Audit;
  models: Models;
  comparisons: Comparisons;
  searches: Searches;
  explorations: Explorations;
  assignments: Assignments;
  pools: Pools;
  retention: Retention;
  authority: Authority;
  invite(invitation: Invitation, cause: Cause): Promise<{ cell: string; token: string; expiresAt: number }>;
}

/** Only a request with credentials gets a context. */
export interface Context extends Services, Caller {
  access: Access;
  passwords: Passwords;
  /** The caller as they are now. Throws if their credentials have ended since the request began. */
  identify(): Caller;
  batch: Batch | undefined;
}

export function failureOf(error: TRPCError): Failure {
  const { cause, code, message } = error;
  if (cause instanceof CellwrightError) return toFailure(cause);
  if (cause instanceof ZodError) {
    return { code: "invalid_input", message: cause.issues.slice(0, 5).map(describeIssue).join("; ") };
  }
  if (code === "PAYLOAD_TOO_LARGE") return { code: "too_large", message: "The request is too large." };
  if (code === "INTERNAL_SERVER_ERROR") return { code: "internal", message };
  return { code: code === "NOT_FOUND" ? "not_found" : "invalid_input", message };
}

export function toTrpcError(cause: CellwrightError): TRPCError {
  return new TRPCError({ code: statusOf(cause.code).name, message: cause.message, cause });
}

/** Adds an error's Cellwright code and message, for every router that the cloud serves. */
export function errorFormatter({ shape, error }: { shape: TRPCDefaultErrorShape; error: TRPCError }) {
  const failure = failureOf(error);
  return { ...shape, message: failure.message, data: { ...shape.data, failure } };
}

const t = initTRPC.context<Context>().create({
  isDev: false,
  errorFormatter,
  sse: { ping: { enabled: true, intervalMs: 2000 }, client: { reconnectAfterInactivityMs: 6000 } },
});

export const router = t.router;

/** For anyone signed in: reading, and holding a cell. Each call gets its own trace. */
export const procedure = t.procedure
  .use(async ({ next }) => {
    const result = await next();
    if (!result.ok && result.error.cause instanceof CellwrightError) throw toTrpcError(result.error.cause);
    return result;
  })
  .use(async ({ ctx, path, type, next }) => {
    await ctx.batch?.admit(path);
    const result = await next({ ctx: { cause: { actor: ctx.actor, trace: newId() } } });
    if (result.ok && type === "query") ctx.batch?.weigh(result.data);
    return result;
  });

/** For people with at least this role. */
export function procedureFor(role: Role) {
  return procedure.use(({ ctx, path, next }) => {
    requireRole(ctx, role, path);
    return next();
  });
}

export function requireRole(person: Person, role: Role, what: string): void {
  if (hasRole(person, role)) return;
  const message = `${what} needs the ${role} role, and ${person.actor} has ${person.role}.`;
  throw new CellwrightError("forbidden", message);
}
