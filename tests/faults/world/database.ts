import { cells } from "@cellwright/cloud/fleet/tables";
import { missingMigrations } from "@cellwright/cloud/store/migrate";
import { sqlite } from "../stand-ins/libsql.ts";
import { CloudMachine } from "./cloud-machine.ts";
import { Loop } from "./loop.ts";
import { firstWallTime } from "./machine.ts";
import { cellNames, certificate, pemOf } from "./setting.ts";

/** Makes what every seed begins with: the database of a cloud that has started once, and has its cells enrolled. */
export async function prepareDatabase(): Promise<void> {
  for (const migration of missingMigrations(sqlite, ":memory:")) sqlite.exec(migration);
  const loop = new Loop(0);
  const cloud = new CloudMachine(loop);
  cloud.start();
  await loop.run(() => cloud.services !== undefined);
  if (!cloud.services) throw new Error(loop.breach?.message);
  const rows = cellNames.map((id) => ({
    id,
    publicKey: pemOf(id),
    certificate,
    enrolledAt: firstWallTime,
  }));
  cloud.services.core.store.db.insert(cells).values(rows).run();
}
