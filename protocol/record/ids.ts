import { z } from "zod";

/** A random UUID without its dashes: a boot, command, hold, episode, job or W3C trace id. */
export const idSchema = z.string().regex(/^[0-9a-f]{32}$/, "expected 32 hex digits");

export function newId(): string {
  return crypto.randomUUID().replaceAll("-", "");
}

/** A SHA-256 in hex. */
export const hashSchema = z.string().regex(/^[0-9a-f]{64}$/, "expected 64 hex digits");

/** Who acted, as `KIND:NAME`: `person:ada`, `job:ID`, `program:HASH`, `cell:sim-1`, `cloud:scheduler`. */
export const actorSchema = z.string().regex(/^[a-z]+:\S{1,200}$/, "expected KIND:NAME");

/** On whose behalf something is done, and the trace that it belongs to. */
export const causeSchema = z.object({ actor: actorSchema, trace: idSchema });
export type Cause = z.infer<typeof causeSchema>;
