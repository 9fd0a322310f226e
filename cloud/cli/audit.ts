import { progress, report } from "@cellwright/host/command";
import { writeDurably } from "@cellwright/host/files";
import type { Client } from "../api/client.ts";
import type { Search } from "../audit/search.ts";
import { checkOutFile } from "./out-files.ts";
import { withCloud } from "./session.ts";
import { clip, iso, pageText } from "./text.ts";

/** Asks for page after page until it has `limit` entries or has reached the start. */
export async function search({ limit = 50, ...filter }: Partial<Search>): Promise<void> {
  const { items, nextCursor } = await withCloud(async ({ api }) => {
    let page = await api.audit.search.query({ ...filter, limit });
    const items = [...page.items];
    while (page.nextCursor !== null && items.length < limit) {
      progress(`Found ${items.length}, back to ${iso(page.searchedTo ?? 0)}`);
      page = await api.audit.search.query({
        ...filter,
        cursor: page.nextCursor,
        limit: limit - items.length,
      });
      items.push(...page.items);
    }
    return { items, nextCursor: page.nextCursor };
  }).finally(() => progress(""));

  const rows = items.map(({ position, receivedAt, record: { actor, cell = "-", kind, data } }) => [
    String(position),
    iso(receivedAt),
    clip(actor, 32),
    cell,
    kind,
    clip(JSON.stringify(data), 80),
  ]);
  const heading = ["POSITION", "RECEIVED", "ACTOR", "CELL", "KIND", "DATA"];
  report({ items, nextCursor }, pageText([heading, ...rows], nextCursor));
}

export async function head(): Promise<void> {
  const signed = await withCloud(({ api }) => api.audit.head.query());
  const { size, root, at, fingerprint } = signed;
  report(signed, `Records  ${size}\nRoot     ${root}\nSigned   ${iso(at)}\nKey      ${fingerprint}`);
}

export async function exportLedger(file: string): Promise<void> {
  checkOutFile(file, { force: true });
  const summary = await withCloud(async ({ api }) => {
    const { header, ...summary } = await api.audit.exportHeader.query();
    await writeDurably(file, pages(api, header, summary.entries));
    return summary;
  }).finally(() => progress(""));
  const { entries, fingerprint } = summary;
  report({ file, ...summary }, `Wrote ${entries} records to ${file}, signed by the key ${fingerprint}.`);
}

async function* pages(api: Client["api"], header: string, size: number): AsyncGenerator<string> {
  yield `${header}\n`;
  for (let from: number | null = 1; from !== null; ) {
    progress(`Exported ${from - 1} of ${size} records`);
    const page: { text: string; next: number | null } = await api.audit.exportPage.query({ from, size });
    yield page.text;
    from = page.next;
  }
}
