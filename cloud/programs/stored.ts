import type { BlobStore } from "@cellwright/host/blobs";
import { type Program, unpackProgram } from "@cellwright/protocol/programs/program";

export async function storedProgram(blobs: Pick<BlobStore, "get">, hash: string): Promise<Program> {
  return unpackProgram((await blobs.get(hash)).toString(), hash);
}
