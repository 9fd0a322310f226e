import type { Batch, JournalLine } from "@cellwright/protocol/record/journal";
import type { Ledger } from "./ledger.ts";

interface Ingested {
  /** The boot's last record in the ledger, which is what the cell is told. */
  head: { seq: number; hash: string | null };
  /** The first record on which the cell and the ledger are seen to differ. */
  fork?: { seq: number; ledgerHash: string | null; line: string };
}

/**
 * Adds what is new in a verified batch. Call inside `Store.write`. Duplicates add nothing, and neither does a
 * batch that leaves a gap or forks from the ledger.
 */
export function ingest(ledger: Ledger, cell: string, { boot, lines, seal }: Batch): Ingested {
  const head = ledger.head(cell, boot);
  const known = lines.filter(({ record }) => record.seq <= head.seq);
  const fresh = lines.slice(known.length);
  const stored = ({ record }: JournalLine) => ledger.hashAt(cell, boot, record.seq);
  const differs = (line: JournalLine) => stored(line) !== line.hash;

  // Lines are chained, so if the last known one agrees, all before it do.
  const forked = known.slice(-1).some(differs) ? known.find(differs) : undefined;
  if (forked)
    return { head, fork: { seq: forked.record.seq, ledgerHash: stored(forked), line: forked.text } };

  const [first, last] = [fresh[0], fresh.at(-1)];
  if (!first || !last || first.record.seq > head.seq + 1) return { head };
  if (first.record.prev !== head.hash) {
    return { head, fork: { seq: head.seq, ledgerHash: head.hash, line: first.text } };
  }
  ledger.addLines(fresh, seal);
  return { head: { seq: last.record.seq, hash: last.hash } };
}
