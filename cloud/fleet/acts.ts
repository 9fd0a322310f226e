import type { ActOf } from "../ledger/entry.ts";
import type { Rival } from "./boots.ts";
import type { Labels } from "./labels.ts";

export type FleetAct =
  | ActOf<"cell.invited", { expiresAt: number; replace: boolean }>
  | ActOf<"cell.enrolled", { publicKey: string; serial?: string; pool?: string }>
  | ActOf<"broker.certified", { serial: string }, object>
  | ActOf<"cell.renewed", { serial: string; expiresAt: number }>
  | ActOf<"cell.revoked", { publicKey: string; reason: string }>
  /** All of its labels from now on. */
  | ActOf<"cell.labelled", { labels: Labels }>
  | ActOf<"cell.drained", { reason: string }>
  | ActOf<"cell.undrained", Record<string, never>>
  /** An admin's word that its key was not revoked or replaced in the time that a restore lost. */
  | ActOf<"cell.confirmed", Record<string, never>>
  | ActOf<"clone.noticed", { rivals: Rival[] }>
  | ActOf<"clone.ended", Record<string, never>>
  | ActOf<"hold.requested", { id: string; reason: string }>
  | ActOf<"hold.confirmed", { id: string }>
  | ActOf<"arm.requested", { clears: string[]; seconds: number | null }>
  /** `line` is the cell's other version of the record `seq`, or the record that follows from it. */
  | ActOf<"journal.forked", { boot: string; seq: number; ledgerHash: string | null; line: string }>;
