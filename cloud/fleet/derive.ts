import { eq } from "drizzle-orm";
import type { Changes } from "../changes.ts";
import type { Entry } from "../ledger/entry.ts";
import type { Db } from "../store/connect.ts";
import { forks, pendingHolds, profiles, revokedKeys, type Standing, standings } from "./tables.ts";

/** Applies an entry to what is known of its cell. */
export function deriveFleet(db: Db, changes: Changes, { record }: Entry): void {
  switch (record.kind) {
    case "cell.started": {
      // A cell may come back as another kind.
      const set = { arm: null, gripper: null, tools: null, ...record.data };
      db.insert(profiles)
        .values({ cell: record.cell, ...set })
        .onConflictDoUpdate({ target: profiles.cell, set })
        .run();
      break;
    }
    case "cell.enrolled":
      stand(db, record.cell, { revoked: null, unconfirmedSince: null, pool: record.data.pool ?? null });
      // A worker has only its name from the one before it.
      if (record.data.pool) {
        stand(db, record.cell, { drained: null });
        db.delete(pendingHolds).where(eq(pendingHolds.cell, record.cell)).run();
      }
      break;
    case "cell.revoked":
      db.insert(revokedKeys).values({ publicKey: record.data.publicKey }).onConflictDoNothing().run();
      stand(db, record.cell, { revoked: decision(record), clone: null, unconfirmedSince: null });
      break;
    case "cloud.restored":
      for (const cell of record.data.cells) stand(db, cell, { unconfirmedSince: record.data.backup.at });
      return;
    case "cell.confirmed":
      stand(db, record.cell, { unconfirmedSince: null });
      break;
    case "cell.labelled":
      stand(db, record.cell, record.data);
      break;
    case "cell.drained":
      stand(db, record.cell, { drained: decision(record) });
      break;
    case "cell.undrained":
      stand(db, record.cell, { drained: null });
      break;
    case "clone.noticed":
      stand(db, record.cell, { clone: { at: record.at, rivals: record.data.rivals } });
      break;
    case "clone.ended":
      stand(db, record.cell, { clone: null });
      break;
    case "hold.requested":
      db.insert(pendingHolds)
        .values({ ...record.data, cell: record.cell, actor: record.actor, trace: record.trace })
        .run();
      break;
    case "hold.confirmed":
      db.delete(pendingHolds).where(eq(pendingHolds.id, record.data.id)).run();
      break;
    case "journal.forked":
      db.insert(forks).values({ cell: record.cell, boot: record.data.boot, seq: record.data.seq }).run();
      break;
    default:
      return;
  }
  changes.emit("cells", record.cell);
}

function stand(db: Db, cell: string, set: Partial<Standing>): void {
  db.insert(standings)
    .values({ cell, ...set })
    .onConflictDoUpdate({ target: standings.cell, set })
    .run();
}

function decision({ actor, at, data }: { actor: string; at: number; data: { reason: string } }) {
  return { by: actor, at, reason: data.reason };
}
