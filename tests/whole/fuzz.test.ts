import { createPublicKey } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { temporaryFolder } from "@cellwright/cloud/fixtures/disposable-cloud";
import { ScriptedJournal } from "@cellwright/cloud/fixtures/scripted-journal";
import { isJpeg } from "@cellwright/cloud/fleet/jpeg";
import { identityOf } from "@cellwright/cloud/lab/edits/identity";
import { packetLimit } from "@cellwright/cloud/link/packet-limit";
import { encodeFrame, FrameReader } from "@cellwright/edge/drivers/xarm/frames";
import { decodeReply, readRequest } from "@cellwright/edge/drivers/xarm/g2-modbus";
import { decodeIdentity } from "@cellwright/edge/drivers/xarm/values";
import { readSegment, segmentPath } from "@cellwright/edge/journal/segments";
import { readReply } from "@cellwright/edge/kit/navigation/reply";
import { decode as decodePython } from "@cellwright/edge/sandbox/python/wire";
import { rig } from "@cellwright/edge/sim/control-box/fixtures/rig";
import { packagePath } from "@cellwright/host/package-path";
import { checkWithinBudget } from "@cellwright/host/program-checks";
import { decodeMessage, encodeValue, fromWire } from "@cellwright/host/remote/codec";
import { profileSchema } from "@cellwright/protocol/cells/profile";
import { diffPrograms } from "@cellwright/protocol/graph/diff";
import { decodeFirings, encodeFirings } from "@cellwright/protocol/graph/firing-parts";
import { parseGraph, printGraph } from "@cellwright/protocol/graph/format";
import { checkJsonSize } from "@cellwright/protocol/json-size";
import { bundle, unbundle } from "@cellwright/protocol/messages/bundle";
import { decodeToken, encodeToken } from "@cellwright/protocol/messages/enrolment";
import { seal, unseal } from "@cellwright/protocol/messages/wire";
import { packValue, unpackValue } from "@cellwright/protocol/models/values";
import { packProgram, unpackProgram } from "@cellwright/protocol/programs/program";
import { openBatch, packBatch } from "@cellwright/protocol/record/journal";
import { newPrivateKey, pairKey, tagStatement } from "@cellwright/protocol/record/signing";
import { taskSchema } from "@cellwright/protocol/tasks/task";
import { parseYaml } from "@cellwright/protocol/yaml";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse as plainYaml } from "yaml";
import { z } from "zod";
import { fuzz, jsonMutants, mutants, textMutants, valueMutants } from "../fixtures/mutations.ts";

const shipped = (path) => readFileSync(packagePath(path), "utf8");
const yamlMutants = (...texts) =>
  fc.oneof(textMutants(...texts), valueMutants(...texts.map((text) => JSON.stringify(plainYaml(text)))));
const id = "a".repeat(32);
const key = newPrivateKey();
const publicKey = createPublicKey(key);

describe("a mutant gives a clear error or a right value", () => {
  const frames = Buffer.concat(
    [0, 1, 40].map((size) =>
      encodeFrame({ transaction: size, protocol: 2, register: 21, body: Buffer.alloc(size) }),
    ),
  );

  test("xArm frames are the bytes that came, however those were split", () =>
    fuzz(
      mutants(frames),
      (bytes) => {
        const reader = new FrameReader();
        return [bytes.subarray(0, 9), bytes.subarray(9)].flatMap((chunk) => reader.push(chunk));
      },
      (read, bytes) => {
        const again = Buffer.concat(read.map(encodeFrame));
        expect(again.equals(bytes.subarray(0, again.length))).toBe(true);
      },
    ));

  test("the emulated control box answers others after any bytes from one client", async () => {
    const { box } = rig();
    await fuzz(
      mutants(frames),
      async (bytes) => {
        const stranger = box.connect();
        stranger.write(bytes);
        await new Promise((resolve) => setImmediate(resolve));
        stranger.close();
        return box.report("rich");
      },
      (report) => expect(report).toHaveLength(587),
    );
    box.close();
  });

  test("a Modbus reply has the words that were asked for, or is no answer", () =>
    fuzz(
      mutants(Buffer.from([9, 8, 3, 4, 0, 0, 3, 82])),
      (reply) => decodeReply(readRequest(0x0702, 2), reply),
      (words, reply) => words && expect(words).toEqual([reply.readUInt16BE(4), reply.readUInt16BE(6)]),
    ));

  test("a control box's identity is printable", () =>
    fuzz(
      mutants("6,6,XI1305,AC1302,v2.6.0").map((bytes) => bytes.subarray(0, 2048)),
      decodeIdentity,
      ({ text }) => expect(text).toMatch(/^[ -~]*$/),
    ));

  test("MQTT's headers are judged the same whole and a byte at a time", () =>
    fuzz(
      mutants(Buffer.from("3003616263c000308101".padEnd(278, "0"), "hex")),
      (bytes) => packetLimit(300)(bytes),
      (fits, bytes) => {
        const limit = packetLimit(300);
        expect(bytes.every((byte) => limit(Uint8Array.of(byte)))).toBe(fits);
      },
    ));

  const up = { direction: "up", cell: "a", key: pairKey(key, publicKey) };
  test.each([
    [up, up.key, { type: "goodbye", boot: id }],
    [{ direction: "down", cell: "a", key: publicKey }, key, { type: "ack", boot: id, seq: 0, hash: null }],
  ])("an envelope opens only to the message that was sealed (%#)", (route, key, message) =>
    fuzz(
      mutants(seal({ ...route, key }, message)),
      (payload) => unseal(route, payload),
      (opened) => expect(opened).toEqual(message),
    ),
  );

  test("a cell that seals nonsense is refused", () =>
    fuzz(
      jsonMutants(JSON.stringify({ v: 1, type: "reply", id, error: { code: "held", message: "m" } })),
      (text) =>
        unseal(up, Buffer.from(`${tagStatement({ purpose: "up", cell: "a", text }, up.key)}\n${text}`)),
      ({ type }) => expect(type).toBe("reply"),
    ));

  const { lines, boot } = new ScriptedJournal("a", id).log(4);
  test("a batch opens only to lines that were sealed", () =>
    fuzz(
      textMutants(packBatch(lines, key)),
      (payload) => openBatch(payload, { cell: "a", publicKey }),
      (batch) => expect(batch.lines.map(({ text }) => text)).toEqual(lines),
    ));

  test("a journal's file gives a chain in which only the last line may have changed", () => {
    const [folder, segment] = [temporaryFolder(), { order: 1, boot, firstSeq: 1 }];
    return fuzz(
      mutants(`${lines.join("\n")}\n`),
      (bytes) => {
        writeFileSync(segmentPath(folder, segment), bytes);
        return readSegment(folder, segment).slice(0, -1);
      },
      (read) => expect(lines).toEqual(expect.arrayContaining(read.map(({ text }) => text))),
    );
  });

  test("a bundle's blobs make the bundle again", () =>
    fuzz(mutants(bundle([Buffer.from("one"), Buffer.alloc(0), frames])), unbundle, (blobs, bytes) =>
      expect(blobs[0] === bytes || bundle(blobs).equals(bytes)).toBe(true),
    ));

  test("an enrolment token reads back", () =>
    fuzz(
      textMutants(encodeToken({ cell: "a", host: "h", port: 1, pin: id + id, secret: id + id })),
      decodeToken,
      (token) => expect(decodeToken(encodeToken(token))).toEqual(token),
    ));

  test("a live view is a JPEG only with a JPEG's ends", () =>
    fuzz(
      mutants(Buffer.from("ffd8ffc0000b080010001001011100ffda0008010100003f001234ffd9", "hex")),
      isJpeg,
      (is, bytes) => is && expect(bytes.toString("hex")).toMatch(/^ffd8.*ffda.*ffd9$/),
    ));

  test("a firing log's firings each have a place", () => {
    const tables = {
      nodes: { 0: { path: "a", order: [0] } },
      steps: { 1: { step: 7, calls: [3] } },
      images: {},
    };
    const row = '[0,[1],0.5,1,15,{"n":1},{"image":{"$log":"image","fingerprint":"f"}},{"step":1,"cost":1}]';
    return fuzz(
      jsonMutants(Buffer.from(encodeFirings(tables, [row, row])).toString()),
      (text) => decodeFirings(Buffer.from(text)),
      (firings) => expect(firings.every(({ order, rounds }) => order.length === rounds.length)).toBe(true),
    );
  });

  const arrays = {
    a: [1, "b", { c: null }],
    d: Float32Array.of(1, 2),
    e: { shape: [1, 2], data: Int16Array.of(3, 4) },
  };
  test("MessagePack from a server can be sent on", () =>
    fuzz(
      mutants(encodeValue(arrays)),
      (bytes) => fromWire(decodeMessage(bytes)),
      (value) => expect(encodeValue(value).length).toBeGreaterThan(0),
    ));

  test("a packed value packs to the same again", () =>
    fuzz(jsonMutants(packValue(arrays)), unpackValue, (value) =>
      expect(packValue(unpackValue(packValue(value)))).toBe(packValue(value)),
    ));

  test("a line from Python fits a record", () =>
    fuzz(
      jsonMutants(
        '{"type":"request","id":1,"request":{"type":"call","tool":"t","args":{"a":[1]},"step":null,"form":"value"}}',
        '{"type":"request","request":{"type":"check","name":"n","measured":"nan","min":0,"step":1}}',
        '{"type":"returned","claim":{"a":[1]}}',
      ),
      decodePython,
      (message) => expect(JSON.stringify(message).length).toBeLessThan(33_000),
    ));

  test("a model's reply is read, whatever it says", () =>
    fuzz(
      textMutants(
        'Thought: near the "door".\nPlan: go on\nAction: B',
        '```json\n{"Thought":"t","Action":"A"}\n```',
      ),
      readReply,
      (reply) => expect(reply).toBeTypeOf("object"),
    ));

  test("JSON's depth is measured as parsing would find it", () => {
    const depthOf = (value) =>
      typeof value === "object" && value ? 1 + Math.max(0, ...Object.values(value).map(depthOf)) : 0;
    const strings = fc.string({ unit: fc.constantFrom('"', "\\", "[", "}") });
    const values = fc.array(fc.oneof(strings, fc.jsonValue({ maxDepth: 3 })));
    return fuzz(values, depthOf, (nesting, value) => {
      checkJsonSize(`${JSON.stringify(value)}    `, { nesting, values: 1e9 }, "It");
      expect(() => checkJsonSize(JSON.stringify(value), { nesting: nesting - 1 }, "It")).toThrow("levels");
    });
  });

  test.each([
    [
      "task",
      taskSchema,
      ["edge/tasks/pick-brick", "edge/tasks/stack-lego", "edge/tasks/navigate", "edge/tasks/r2r"],
    ],
    [
      "profile",
      profileSchema,
      ["xarm6", "sim-fr3", "libero"].map((name) => `firmware-configs/profiles/${name}`),
    ],
  ])("a %s that is read is still valid once stored", (_kind, schema, paths) =>
    fuzz(
      yamlMutants(...paths.map((path) => shipped(`${path}.yaml`))),
      (text) => parseYaml(schema, text, "file"),
      (value) => expect(schema.safeParse(JSON.parse(JSON.stringify(value))).error).toBeUndefined(),
    ),
  );

  const [graph, declaration] = ["graph.json", "program.yaml"].map((file) =>
    shipped(`edge/programs/pick-brick-naive/${file}`),
  );
  test("a program's declaration survives being stored", () =>
    fuzz(
      yamlMutants(declaration, shipped("edge/programs/pick-brick-graph/program.yaml")),
      (text) => packProgram({ "main.ts": "", "program.yaml": text }),
      (program) => expect(unpackProgram(program.text, program.hash)).toEqual(program),
    ));

  test("a graph that is read prints as itself, and can be checked and compared", () =>
    fuzz(
      jsonMutants(graph),
      (text) => parseGraph(text, "graph.json"),
      (read, text) => {
        expect(parseGraph(printGraph(read), "graph.json")).toEqual(read);
        checkWithinBudget(packProgram({ "graph.json": text, "program.yaml": declaration }));
        diffPrograms({ "graph.json": graph }, { "graph.json": text });
      },
    ));

  test("a node's declaration is read or named as a problem", () => {
    const source = `import { node } from "cellwright/kit";
const ports = { n: "number", at: { p: "number" } } as const;
/** Adds. */
export const add = node({
  inputs: { ...ports }, outputs: { sum: ["number"] },
  params: { by: { default: -1, min: -6, description: \`Step\` } },
  run: ({ n }, { params }) => ({ sum: [n + params.by] }),
});`;
    const own = JSON.stringify({
      version: 1,
      nodes: { a: { use: "./own.ts#add", values: { n: 1, at: { p: 2 } } } },
      wires: [],
    });
    const check = (text) => checkWithinBudget(packProgram({ "graph.json": own, "own.ts": text })).problems;
    expect(check(source)).toEqual([]);
    return fuzz(textMutants(source), check, (problems) =>
      expect(problems.every(({ message }) => message.length > 0)).toBe(true),
    );
  });

  test.each([
    [
      "controller.py",
      'import math as m\nN = 3\n\ndef main(ctx):\n    """Doc."""\n    for i in range(N):\n        ctx.log(f"{i!r} {m.pi}")  # c\n',
    ],
    [
      "main.ts",
      'import { add } from "cellwright/kit";\nconst n = 3;\nexport async function main({ log }: any) {\n  for (const i of [n]) log(`n` + i, add);\n}\n',
    ],
  ])("any %s has an identity", (file, source) =>
    fuzz(
      textMutants(source),
      (text) => identityOf({ files: { [file]: text }, params: {} }),
      (identity) => expect(identity).toHaveLength(64),
    ),
  );
});

describe("input that is small to send and huge to read is refused", () => {
  const tooLarge = (text) => expect.objectContaining({ message: expect.stringContaining(text) });

  test("MessagePack that announces lists which it does not hold", () => {
    const lists = Buffer.from("dd000f4240".repeat(2000), "hex");
    expect(() => decodeMessage(lists)).toThrow(tooLarge("4000000 values"));
    const header = Buffer.concat([
      Buffer.from("c9000027150100", "hex"),
      Buffer.from("00002710", "hex"),
      lists,
    ]);
    expect(() => fromWire(decodeMessage(header))).toThrow(tooLarge("4000000 values"));
    expect(() => decodeMessage(Buffer.alloc(100_000, 0x91))).toThrow(tooLarge("levels"));
  });

  const levels = Array.from({ length: 30 }, (_, n) => n);
  test.each([
    [
      "aliases of aliases",
      `a0: &a0 [1]\n${levels.map((n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join("\n")}`,
      "alias",
    ],
    [
      "merges of merges",
      `a0: &a0 {k: 1}\n${levels.map((n) => `a${n + 1}: &a${n + 1} {<<: [*a${n}, *a${n}]}`).join("\n")}`,
      "alias",
    ],
    ["an alias of itself", "a: &a [*a]", "itself"],
    ["deep lists", "[".repeat(200) + "]".repeat(200), "levels"],
    ["deep blocks", "- ".repeat(200), "levels"],
  ])("YAML with %s", (_what, text, cause) => {
    expect(() => parseYaml(z.json(), text, "file")).toThrow(tooLarge(cause));
  });
});
