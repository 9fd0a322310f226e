import { readText } from "@cellwright/host/files";
import { isLoopback } from "@cellwright/protocol/loopback";
import { parseYaml } from "@cellwright/protocol/yaml";
import { z } from "zod";

function isBucketUrl(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const { protocol, username, password, search } = new URL(text);
  return /^https?:$/.test(protocol) && !username && !password && !search;
}

const crossesInTheClear = (url: string) =>
  URL.canParse(url) && new URL(url).protocol === "http:" && !isLoopback(new URL(url).hostname);

/** The keys come from this file and from nowhere else: no environment, profile or metadata service is asked. */
const bucketSchema = z
  .strictObject({
    url: z
      .string()
      .refine(isBucketUrl, "give the bucket's https URL, with no keys in it")
      .transform((url) => url.replace(/\/+$/, "")),
    prefix: z
      .string()
      .regex(/^[\w-]+(\/[\w-]+)*$/, "use letters, digits, - and _, with / between folders")
      .default("blobs"),
    region: z.string().min(1).default("us-east-1"),
    accessKey: z.string().trim().min(1),
    secretKey: z.string().trim().min(1),
    allowHttp: z.boolean().default(false),
  })
  .refine(({ url, allowHttp }) => allowHttp || !crossesInTheClear(url), {
    path: ["url"],
    error: "frames would cross the network unencrypted; use https, or add allowHttp: true",
  });
export type BucketSettings = z.infer<typeof bucketSchema>;

export async function readBucketSettings(path: string): Promise<BucketSettings> {
  return parseYaml(bucketSchema, await readText(path), path, { hasSecrets: true });
}
