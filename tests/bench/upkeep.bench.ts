// Times the commands that go through the whole ledger, at two sizes, and a hold while each of them runs.
import { connect } from "@cellwright/cloud/api/client";
import { ScriptedCell } from "@cellwright/cloud/fixtures/scripted-cell";
import { progress } from "@cellwright/host/command";
import { newId } from "@cellwright/protocol/record/ids";
import { Lab } from "../fixtures/lab.ts";
import { timeHolds } from "./holds.ts";
import { journalOf } from "./ingest-records.ts";

const sizes = [20_000, 200_000];
const batchRecords = 500;
const commands = [
  "audit export ledger.jsonl",
  "audit verify ledger.jsonl",
  "episodes export --force",
  "retention run --days 0 --dry-run",
  "backup backup",
  "backup backup --verify",
  "restore backup --data restored --replace",
];

async function timeCommand(lab: Lab, line: string, holds: (goesOn: () => boolean) => Promise<object>) {
  const start = performance.now();
  let seconds: number | undefined;
  const ran = lab.cellwright(...line.split(" ")).finally(() => {
    seconds = Math.round((performance.now() - start) / 100) / 10;
  });
  const [{ error }, held] = await Promise.all([ran, holds(() => seconds === undefined)]);
  if (error) throw new Error(`${line}: ${error.message}`);
  return { seconds, ...held };
}

export async function run() {
  const lab = new Lab();
  const cells = [];
  try {
    const { api } = connect(await lab.up("--sim", 0));
    for (const cell of ["writer", "held"])
      cells.push(await (await ScriptedCell.enrol((await api.cells.add.mutate({ cell })).token)).connect());
    const [writer, held] = cells;
    // With no blob old enough to go, retention would not read the ledger.
    await writer.putBlob(Buffer.from("unnamed"));
    const journal = journalOf(writer.name, newId());
    const results = {};
    let written = 0;
    for (const size of sizes) {
      progress(`Writing ${size} records`);
      for (; written < size; written += batchRecords)
        await writer.offer(Array.from({ length: batchRecords }, () => journal.next().value));
      for (const line of commands) {
        progress(line);
        const timing = await timeCommand(lab, line, (goesOn) => timeHolds(api, held, goesOn));
        results[line] = { ...results[line], [size]: timing };
      }
    }
    return results;
  } finally {
    progress("");
    await Promise.all(cells.map((cell) => cell.vanish()));
    await lab.close();
  }
}
