import type { ArmDescription } from "@cellwright/protocol/cells/arm";
import type { GripperDescription } from "@cellwright/protocol/cells/gripper";
import type { Profile } from "@cellwright/protocol/cells/profile";
import type { EventData } from "@cellwright/protocol/record/events";
import { integer, primaryKey, real, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Rival } from "./boots.ts";
import type { Labels } from "./labels.ts";

export const cells = sqliteTable("cells", {
  id: text().primaryKey(),
  /** SPKI in PEM. */
  publicKey: text().notNull(),
  certificate: text().notNull(),
  enrolledAt: real().notNull(),
});

/** The latest enrolment token of each cell. */
export const invitations = sqliteTable("invitations", {
  cell: text().primaryKey(),
  secretHash: text().notNull().unique(),
  expiresAt: real().notNull(),
  actor: text().notNull(),
  trace: text().notNull(),
  /** The key that it enrolled. */
  usedBy: text(),
  /** For the cell to have from the moment that it enrols. */
  labels: text({ mode: "json" }).$type<Labels>(),
});

/** When and where each cell was last heard. It is no part of the record. */
export const lastSeen = sqliteTable("last_seen", {
  cell: text().primaryKey(),
  at: real().notNull(),
  machine: text().notNull(),
  address: text().notNull(),
});

/** Who decided something about a cell, when and why. */
interface Decision {
  by: string;
  at: number;
  reason: string;
}

/** Derived. What people and the cloud have decided about each cell. */
export const standings = sqliteTable("standings", {
  cell: text().primaryKey(),
  labels: text({ mode: "json" }).$type<Labels>(),
  drained: text({ mode: "json" }).$type<Decision>(),
  revoked: text({ mode: "json" }).$type<Decision>(),
  clone: text({ mode: "json" }).$type<{ at: number; rivals: Rival[] }>(),
  /** The pool whose token enrolled it. */
  pool: text(),
  /** Since a restore, nobody has said that its key still stands. This is when the backup was taken. */
  unconfirmedSince: real(),
});
export type Standing = Omit<typeof standings.$inferSelect, "cell">;

/** Derived. Keys that can never be enrolled again, under any name. */
export const revokedKeys = sqliteTable("revoked_keys", { publicKey: text().primaryKey() });

/** Derived. What each cell said of itself when it last started. */
export const profiles = sqliteTable("profiles", {
  cell: text().primaryKey(),
  software: text().notNull(),
  profile: text({ mode: "json" }).$type<Profile>().notNull(),
  profileHash: text().notNull(),
  arm: text({ mode: "json" }).$type<ArmDescription>(),
  gripper: text({ mode: "json" }).$type<GripperDescription>(),
  tools: text({ mode: "json" }).$type<EventData<"cell.started">["tools"]>(),
});

/** Derived. People's holds that their cell has not confirmed. */
export const pendingHolds = sqliteTable("pending_holds", {
  id: text().primaryKey(),
  cell: text().notNull(),
  reason: text({ mode: "json" }).$type<string>().notNull(),
  actor: text().notNull(),
  trace: text().notNull(),
});

/** Derived. Boots of which a cell has sent two histories. */
export const forks = sqliteTable(
  "forks",
  { cell: text().notNull(), boot: text().notNull(), seq: integer().notNull() },
  (table) => [primaryKey({ columns: [table.cell, table.boot] })],
);

export const derivedFleetTables = [profiles, pendingHolds, forks, standings, revokedKeys];
