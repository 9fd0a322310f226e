import { createPublicKey } from "node:crypto";
import { headStatement } from "@cellwright/protocol/record/head";
import { packBatch } from "@cellwright/protocol/record/journal";
import { emptyTree, grow, leafHash, rootOf } from "@cellwright/protocol/record/merkle";
import { newPrivateKey, publicPem, sha256, signStatement } from "@cellwright/protocol/record/signing";
import { describe, expect, test } from "vitest";
import { fuzz, mutants } from "../../../tests/fixtures/mutations.ts";
import { ScriptedJournal } from "../../fixtures/scripted-journal.ts";
import { exportLine } from "../../ledger/entry.ts";
import { entryLine, fingerprintOf, headerLine, headerStatement, headLine, readEntryLine } from "../format.ts";
import { readKeptHeads } from "./kept-heads.ts";
import { linesOf } from "./lines.ts";
import { verifyExport } from "./verify.ts";

const [cloudKey, cellKey, strangerKey] = [newPrivateKey(), newPrivateKey(), newPrivateKey()];
const act = (kind, data, receivedAt = 1) => ({
  receivedAt,
  source: "cloud",
  seal: null,
  text: JSON.stringify({ v: 1, kind, cell: "a", data }),
});
const batch = (texts, key = cellKey, receivedAt = 1) =>
  texts.map((text, index) => {
    const seal = index === texts.length - 1 ? packBatch(texts, key).split("\n")[0] : null;
    return { receivedAt, source: "cell", seal, text };
  });
const signHead = (size, root, key) => ({
  size,
  root,
  at: 5,
  signature: signStatement(headStatement({ size, root, at: 5 }), key),
});

/** An export of these entries, hashed afresh, with heads after the fourth and the last. */
function write(entries, key = cloudKey) {
  const lines = [];
  let [tree, prev, heads] = [emptyTree, null, 0];
  for (const entry of entries) {
    const placed = { ...entry, position: tree.size + 1 };
    const leaf = leafHash(exportLine(placed, prev));
    lines.push(entryLine({ ...placed, prev, leaf }));
    [tree, prev] = [grow(tree, [leaf]), leaf];
    if (tree.size !== 4 && tree.size !== entries.length) continue;
    lines.push(headLine({ head: signHead(tree.size, rootOf(tree), key), number: ++heads, prev }));
  }
  const contents = { entries: tree.size, heads, root: rootOf(tree) };
  return [
    headerLine({
      ...contents,
      cloudKey: publicPem(key),
      signature: signStatement(headerStatement(contents), key),
    }),
    ...lines,
  ];
}

const journal = new ScriptedJournal("a").log(6, "é\u2028").lines;
const entries = [
  act("cell.enrolled", { publicKey: publicPem(cellKey) }),
  ...batch(journal.slice(0, 3)),
  act("hold.requested", { reason: "smoke" }),
  ...batch(journal.slice(3)),
  act("arm.requested", { by: "ada" }),
];
const file = write(entries);
const positions = entries.map((_, index) => index + 1);
const lineOf = (position) => position + (position > 4 ? 2 : 1);
const at = (problem, position, line = lineOf(position)) => ({ problem, position, line });

const read = (text) => linesOf([Buffer.from(text)]);
const verify = (lines, trust = {}) => verifyExport(read(`${lines.join("\n")}\n`), { name: "f", ...trust });
const found = (lines, trust) =>
  verify(lines, trust).then(
    () => "intact",
    (error) => error.details ?? error.message,
  );
const edit = (position, change) => entries.with(position - 1, { ...entries[position - 1], ...change });
const reworded = (position) =>
  edit(position, { text: entries[position - 1].text.replace('"v":1', '"v":1,"x":0') });
/** What someone without the cloud's key can do: hash everything again, and keep the signed lines. */
const rehashed = (changed) => write(changed).map((line, index) => (readEntryLine(line) ? line : file[index]));
const keptFrom = (lines) => {
  const heads = lines.map((line) => JSON.parse(line).head).filter(Boolean);
  return readKeptHeads(
    read(heads.map((head) => JSON.stringify({ ...head, cloudKey: publicPem(cloudKey) })).join("\n")),
    "kept",
  );
};

test("an untouched export verifies, with CRLF and a BOM too, however it is split", async () => {
  expect(await verify(file)).toMatchObject({
    entries: 9,
    heads: 2,
    seals: 2,
    keyPinned: false,
    witnessed: 0,
  });
  const bytes = [...Buffer.from(`\ufeff${file.join("\r\n")}`)].map((byte) => Buffer.of(byte));
  expect(await verifyExport(linesOf(bytes), { name: "f" })).toMatchObject({ entries: 9 });
});

test("a change to any character is found on its own line", async () => {
  for (const [index, line] of file.entries()) {
    const position = readEntryLine(line)?.position ?? null;
    // Every character of the signed lines, and a spread of those that one hash covers.
    for (let column = 0; column < line.length; column += position ? 23 : 1) {
      const other = String.fromCharCode(line.charCodeAt(column) ^ 1);
      const changed = file.with(index, line.slice(0, column) + other + line.slice(column + 1));
      expect(await found(changed), changed[index]).toEqual(at("changed", position, index + 1));
    }
  }
});

describe.each(positions)("record %i", (position) => {
  const index = lineOf(position) - 1;
  const forged = write(reworded(position))[index];

  test("is named when it is changed and given a new leaf", async () => {
    expect(await found(file.with(index, forged))).toEqual(at("changed", position));
  });

  test("is named when it is dropped", async () => {
    expect(await found(file.toSpliced(index, 1))).toEqual(at("dropped", position));
  });

  test("is named when it changes places with the next line", async () => {
    expect(await found(file.toSpliced(index, 2, file[index + 1], file[index]))).toEqual(
      at("reordered", position),
    );
  });

  test("is named when the file ends before it or within it", async () => {
    expect(await found(file.slice(0, index))).toEqual(at("cut off", position));
    const partial = read(
      file
        .slice(0, index + 1)
        .join("\n")
        .slice(0, -90),
    );
    await expect(verifyExport(partial, { name: "f" })).rejects.toMatchObject({
      details: at("cut off", position),
    });
  });

  test("is not blamed for a line inserted beside it", async () => {
    expect(await found(file.toSpliced(index, 0, "{}"))).toEqual(at("inserted", position));
    expect(await found(file.toSpliced(index, 0, forged))).toEqual(at("inserted", position));
    expect(await found(file.toSpliced(index, 0, file[index]))).toEqual(at("inserted", position, index + 2));
  });
});

test("no line can go missing, and none can be added", async () => {
  expect(await found(file.slice(1))).toEqual(at("dropped", null, 1));
  expect(await found(file.slice(0, -1))).toEqual(at("cut off", null, 12));
  expect(await found(file.toSpliced(5, 1))).toMatchObject({ position: null });
  expect(await found(file.toSpliced(5, 0, file[5]))).toEqual(at("inserted", null, 7));
  expect(await found([...file, file.at(-1)])).toEqual(at("inserted", null, 13));
});

test("an earlier head cannot be passed off as the last", async () => {
  const { root } = JSON.parse(file[5]).head;
  const header = headerLine({ ...JSON.parse(file[0]), entries: 4, heads: 1, root });
  expect(await found([header, ...file.slice(1, 6)])).toEqual(at("changed", null, 1));
});

test("an empty file, another kind of file and a newer format are each named", async () => {
  await expect(verifyExport(read(""), { name: "f" })).rejects.toThrow("f is empty");
  expect(await found(['{"a":1}'])).toContain("not a ledger export");
  expect(await found(file.with(0, file[0].replace('"v":1', '"v":2')))).toContain("upgrade Cellwright");
});

describe("hashing everything again without the cloud's key", () => {
  test("is caught by the next head, when an act was changed", async () => {
    const range = { ...at("rewritten", 5), lastPosition: 9, lastLine: 11 };
    expect(await found(rehashed(reworded(5)))).toEqual(range);
    expect(await found(rehashed(reworded(9)))).toEqual(at("changed", 9));
  });

  test("and signing with a new key is caught by the pinned key or a kept head", async () => {
    const forged = write(reworded(5), strangerKey);
    expect(await found(forged)).toBe("intact");
    await expect(verify(forged, { key: fingerprintOf(createPublicKey(cloudKey)) })).rejects.toThrow(
      "--key names",
    );
    await expect(verify(forged, { kept: await keptFrom(file) })).rejects.toThrow("line 1 of kept names");
  });
});

describe("a cloud that signs a new history", () => {
  test("cannot change or drop what a cell sealed", async () => {
    expect(await found(write(reworded(6)))).toEqual(at("changed", 6));
    expect(await found(write(entries.toSpliced(6, 1)))).toEqual(at("dropped", 7));
    expect(await found(write(entries.toSpliced(7, 1)))).toMatchObject(at("rewritten", 6));
    expect(await found(write(edit(8, { seal: null })))).toMatchObject(at("rewritten", 6));
    expect(await found(write(edit(8, { source: "cloud" })))).toEqual(at("changed", 8));
    const lie = journal[3].replace("é", "e");
    const rechained = journal[4].replace(sha256(journal[3]), sha256(lie));
    const resealed = write([...entries.slice(0, 5), ...batch([lie, rechained], strangerKey)]);
    expect(await found(resealed)).toMatchObject({ ...at("rewritten", 6), lastPosition: 7 });
  });

  test("is caught by the heads that cells kept, when it changes an act or drops the end", async () => {
    const kept = await keptFrom(file);
    expect(await verify(file, { kept: [...kept, ...kept] })).toMatchObject({ keyPinned: true, witnessed: 9 });
    expect(await found(write(reworded(5)))).toBe("intact");
    expect(await found(write(reworded(5)), { kept })).toMatchObject({
      ...at("rewritten", 5),
      lastPosition: 9,
    });
    expect(await found(write(entries.slice(0, 8)), { kept })).toEqual(at("cut off", 9));
  });
});

test("a replaced key seals nothing after its grace", async () => {
  const replaced = [...entries.slice(0, 4), act("cell.enrolled", { publicKey: publicPem(strangerKey) })];
  const then = (key, time) => found(write([...replaced, ...batch([journal[3]], key, time)]));
  expect([await then(strangerKey, 60_000), await then(cellKey, 2)]).toEqual(["intact", "intact"]);
  expect(await then(cellKey, 60_000)).toEqual(at("changed", 6));
});

test("a file of kept heads that is empty or forged is refused", async () => {
  await expect(keptFrom([])).rejects.toThrow("holds no heads");
  await expect(keptFrom(write(entries, strangerKey))).rejects.toThrow("line 1 of kept is not signed");
});

test("a mutant of an export is refused, or has the same root", async () => {
  const { root } = await verify(file);
  await fuzz(
    mutants(`${file.join("\n")}\n`),
    (bytes) => verifyExport(linesOf([bytes]), { name: "f" }),
    (verified) => expect(verified).toMatchObject({ root, entries: entries.length }),
  );
});

test("accepting a restore excuses no other entry with its id, moved or dated anew to cover a rewriting", async () => {
  const restored = (at) => ({
    ...act(),
    text: JSON.stringify({ v: 1, at, kind: "cloud.restored", data: { id: "known", backup: { at: 1 } } }),
  });
  const kept = await keptFrom(file);
  const genuine = write([...entries.slice(0, 5), restored(6)]);
  const accepted = [(await found(genuine, { kept })).restore];
  expect(await found(genuine, { kept, accepted })).toBe("intact");
  for (const forged of [
    [entries[0], restored(6)],
    [...entries.slice(0, 5), restored(7)],
  ])
    expect(await found(write(forged), { kept, accepted })).toMatchObject({ problem: "restored" });
});
