import { inArray } from "drizzle-orm";
import type { Store } from "../store/store.ts";
import { removedBlobs } from "./tables.ts";

/** A picture can recur. If it is then lost, a backup must not take that for retention's doing and drop its copy. */
export async function noteStored(store: Store, hashes: string[]): Promise<void> {
  const returned = inArray(removedBlobs.hash, hashes);
  if (store.db.select().from(removedBlobs).where(returned).get())
    await store.write(() => store.db.delete(removedBlobs).where(returned).run());
}
