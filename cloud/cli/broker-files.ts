import { join } from "node:path";
import { report } from "@cellwright/host/command";
import { writeDurably } from "@cellwright/host/files";
import { withCloud } from "./session.ts";

export async function writeBrokerFiles(folder: string): Promise<void> {
  const files = await withCloud(({ api }) => api.broker.files.mutate());
  const names = ["authority.pem", "broker.pem", "broker.key", "revoked.pem", "nats-users.conf"] as const;
  for (const name of names) await writeDurably(join(folder, name), files[name]);
  report({ folder, files: names }, `Wrote ${names.join(", ")} in ${folder}.`);
}
