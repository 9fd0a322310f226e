import { X509Certificate } from "node:crypto";
import { dirname, resolve } from "node:path";
import { readText } from "@cellwright/host/files";
import { CellwrightError } from "@cellwright/protocol/errors";
import { type BrokerAccess, brokerAccessSchema } from "@cellwright/protocol/messages/broker";
import { parseYaml } from "@cellwright/protocol/yaml";
import { z } from "zod";

const { urls, username, password } = brokerAccessSchema.shape;
const loginSchema = z
  .strictObject({ username, password })
  .refine((login) => login.username || !login.password, "a password needs a username");

const fileSchema = z.strictObject({
  urls,
  ca: z.string().min(1).default("cloud"),
  cloud: loginSchema.default({}),
  cells: loginSchema.safeExtend({ urls: urls.optional() }).default({}),
});

/** An outside broker, as the cloud reaches it and as each cell is told to. */
export interface BrokerSettings {
  cloud: BrokerAccess;
  forCell(cell: string): BrokerAccess;
}

export async function readBrokerSettings(path: string): Promise<BrokerSettings> {
  const { urls, cloud, cells, ...file } = parseYaml(fileSchema, await readText(path), path, {
    hasSecrets: true,
  });
  const ca =
    file.ca === "cloud" || file.ca === "system" ? file.ca : await readCa(resolve(dirname(path), file.ca));
  return {
    cloud: { urls, ca, ...cloud },
    forCell: (cell) => ({ urls, ca, ...cells, username: cells.username?.replaceAll("{cell}", cell) }),
  };
}

/** Only the certificates, since this goes to every cell and the file may hold a key too. */
async function readCa(path: string): Promise<string> {
  const blocks = (await readText(path)).match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g);
  try {
    return (blocks ?? [""]).map((block) => new X509Certificate(block).toString()).join("");
  } catch {
    throw new CellwrightError("invalid_input", `${path} is not a certificate in PEM.`);
  }
}
