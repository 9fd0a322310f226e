import { randomUUID } from "node:crypto";
import { createWriteStream, existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { progress, report } from "@cellwright/host/command";
import { CellwrightError } from "@cellwright/protocol/errors";
import type { z } from "zod";
import type { Client } from "../api/client.ts";
import type { episodeFilterSchema } from "../episodes/queries.ts";
import type { Missing } from "../exports/mcap.ts";
import { checkOutFile } from "./out-files.ts";
import { withCloud } from "./session.ts";
import { megabytes } from "./text.ts";

type Filter = z.input<typeof episodeFilterSchema>;

export async function exportEpisodes(
  id: string | undefined,
  { out, force }: { out?: string; force?: boolean },
  filter: Filter,
): Promise<void> {
  if (filter.limit !== undefined || filter.cursor !== undefined)
    throw new CellwrightError(
      "invalid_input",
      "An export has every page, so it takes no --limit or --cursor.",
    );
  const file = out ?? (id === undefined ? "episodes.csv" : `episode-${id}.mcap`);
  if (id !== undefined && /\.csv$/i.test(file))
    throw new CellwrightError("invalid_input", "One episode is saved as MCAP. For CSV, leave out its id.");
  if (id === undefined && /\.mcap$/i.test(file))
    throw new CellwrightError("invalid_input", "An MCAP file holds one episode. Give its id.");
  if (!existsSync(dirname(file)))
    throw new CellwrightError("not_found", `There is no folder ${dirname(file)}.`);
  checkOutFile(file, { force });
  await withCloud((client) =>
    id === undefined ? saveCsv(client, filter, file) : saveMcap(client, id, file),
  );
}

async function saveCsv({ api }: Client, filter: Filter, file: string): Promise<void> {
  let episodes = 0;
  await save(file, async function* () {
    let cursor: number | null = null;
    do {
      const page: { text: string; rows: number; nextCursor: number | null } = await api.exports.csv.query({
        ...filter,
        cursor,
      });
      episodes += page.rows;
      progress(`${episodes} episodes`);
      yield page.text;
      cursor = page.nextCursor;
    } while (cursor !== null);
  });
  report({ file, episodes }, `Saved ${episodes} ${episodes === 1 ? "episode" : "episodes"} to ${file}.`);
}

async function saveMcap({ api }: Client, id: string, file: string): Promise<void> {
  const { download } = await api.exports.mcap.mutate({ id });
  let bytes = 0;
  let missing: Missing[] = [];
  await save(file, async function* () {
    for (let part = 0, done = false; !done; part++) {
      const answer = await api.exports.part.mutate({ download, part });
      const buffer = Buffer.from(answer.base64, "base64");
      ({ done, missing } = answer);
      bytes += buffer.length;
      progress(megabytes(bytes));
      yield buffer;
    }
  });
  const lacks = missing.map(({ topic, blob, reason }) => `\nMissing from ${topic}: blob ${blob}. ${reason}`);
  report({ file, bytes, missing }, `Saved ${megabytes(bytes)} to ${file}.${lacks.join("")}`);
}

/** An export that fails part-way leaves no file that could pass for a whole one. */
async function save(file: string, parts: () => AsyncGenerator<string | Buffer>): Promise<void> {
  const draft = `${file}.${randomUUID()}.tmp`;
  try {
    await pipeline(parts, createWriteStream(draft, { flags: "wx" }));
    await rename(draft, file);
  } finally {
    progress("");
    await rm(draft, { force: true });
  }
}
