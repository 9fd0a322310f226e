import { createReadStream, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { loadYaml } from "@cellwright/host/shipped";
import { armDescriptionSchema } from "@cellwright/protocol/cells/arm";
import { cameraDescriptionSchema } from "@cellwright/protocol/cells/camera";
import { gripperDescriptionSchema } from "@cellwright/protocol/cells/gripper";
import { profileSchema } from "@cellwright/protocol/cells/profile";
import { decodeFirings } from "@cellwright/protocol/graph/firing-parts";
import { parseGraph } from "@cellwright/protocol/graph/format";
import { parseJson } from "@cellwright/protocol/parse";
import { packProgram, unpackProgram } from "@cellwright/protocol/programs/program";
import { newPrivateKey, sha256 } from "@cellwright/protocol/record/signing";
import { taskSchema } from "@cellwright/protocol/tasks/task";
import { expect, onTestFinished, test, vi } from "vitest";
import { openToken } from "../../cloud/api/access.ts";
import { linesOf } from "../../cloud/audit/verify/lines.ts";
import { verifyExport } from "../../cloud/audit/verify/verify.ts";
import { BackupFolder } from "../../cloud/backup/format.ts";
import { readHighWater } from "../../cloud/backup/high-water.ts";
import { Notebook } from "../../cloud/cli/agent/notebook.ts";
import { localDataFolder, storedLogin } from "../../cloud/cli/local-cloud.ts";
import { presentClaim } from "../../cloud/cli/work/claims.ts";
import { Folder } from "../../cloud/cli/work/folder.ts";
import { readNote } from "../../cloud/cli/work/workspace.ts";
import { temporaryFolder } from "../../cloud/fixtures/disposable-cloud.ts";
import { openAuthority } from "../../cloud/link/authority.ts";
import { readStored } from "../../cloud/models/models.ts";
import { Shelf } from "../../edge/calibration/shelf.ts";
import { readHeads } from "../../edge/daemon/kept-heads.ts";
import { LatchFile } from "../../edge/daemon/latch-file.ts";
import { noteSchema as panelSchema } from "../../edge/daemon/panel.ts";
import { Journal } from "../../edge/journal/journal.ts";
import { loadIdentity } from "../../edge/link/identity.ts";
import { readRecording } from "../../edge/replay/recording.ts";

// Users have files like these, so a sample never changes. A new version of a format gets a folder beside this one.
const samples = join(import.meta.dirname, "../samples/1");
const boot = "0".repeat(32);
const some = (fields) => expect.arrayContaining([expect.objectContaining(fields)]);

function claimIn(folder) {
  writeFileSync(join(folder, ".cellwright/files.json"), "");
  const cwd = vi.spyOn(process, "cwd").mockReturnValue(folder);
  try {
    return presentClaim();
  } finally {
    cwd.mockRestore();
  }
}

async function notes() {
  const notebook = await Notebook.open("a");
  notebook.close();
  return notebook.notes;
}

/** Each sample: how the product opens it, something that it must find there, and where it lies if that matters. */
const formats = {
  "keys.json": [({ path }) => openAuthority(path), { pin: expect.stringMatching(/^[0-9a-f]{64}$/) }],
  "token.json": [async ({ path }) => [await openToken(path)], ["a-sample-that-opens-no-cloud-at-all"]],
  "models.json": [({ path }) => readStored(path), [{ settings: { name: "policy" } }]],
  "high-water.json": [({ folder }) => readHighWater(folder), { position: 73 }],
  "manifest.json": [
    ({ folder }) => new BackupFolder(folder).manifestOf("a"),
    { entries: 73 },
    "snapshots/a/",
  ],
  "audit.jsonl": [
    ({ path }) => verifyExport(linesOf(createReadStream(path)), { name: path }),
    { entries: 100 },
  ],
  "journal.jsonl": [
    ({ folder }) => new Journal({ folder, cell: "old", boot }).lastWords.map(({ record }) => record),
    some({ kind: "cell.held" }),
    `00000001-${boot}-1.jsonl`,
  ],
  "identity.json": [({ folder }) => loadIdentity(folder), { cell: "old" }],
  "holds.json": [({ folder }) => new LatchFile(folder).load(), { holds: [{ kind: "person" }] }],
  "heads.json": [({ folder }) => readHeads(folder), [{}, {}]],
  "panel.json": [({ text, path }) => parseJson(panelSchema, text, path), { port: 40000 }],
  "calibration.json": [({ folder }) => new Shelf(folder).read(1), { report: { by: "person:ada" } }, "1/"],
  "current.json": [({ folder }) => new Shelf(folder).choice(), { use: { number: 1 } }],
  "profile.yaml": [({ path }) => loadYaml("profile", path, profileSchema), { arm: { model: "xarm6" } }],
  "arm.yaml": [({ path }) => loadYaml("arm", path, armDescriptionSchema), { version: 1 }],
  "gripper.yaml": [({ path }) => loadYaml("gripper", path, gripperDescriptionSchema), { version: 1 }],
  "camera.yaml": [({ path }) => loadYaml("camera", path, cameraDescriptionSchema), { version: 1 }],
  "task.yaml": [({ path }) => loadYaml("task", path, taskSchema), { name: "pick-brick" }],
  "program.yaml": [
    ({ text }) => packProgram({ "main.ts": "", "program.yaml": text }),
    { kind: "typescript" },
  ],
  "program-blob.json": [({ text }) => [unpackProgram(text, sha256(text)).hash === sha256(text)], [true]],
  "graph.json": [({ text }) => parseGraph(text, "graph.json"), { version: 1 }],
  "firings.json": [({ text }) => decodeFirings(Buffer.from(text)), some({ status: "ok" })],
  "recording.jsonl": [({ path }) => readRecording(path), { records: some({ kind: "episode.started" }) }],
  "login.json": [storedLogin, { name: "laptop" }],
  "local-cloud.json": [() => [localDataFolder()], ["/srv/cellwright"]],
  "claim.json": [({ folder }) => claimIn(folder), { token: "a-sample" }, ".cellwright/"],
  "files.json": [
    ({ folder }) => [...readNote(new Folder(folder), "files.json").hashes.keys()],
    ["program/main.ts"],
  ],
  "runner.json": [notes, { usd: 0.25 }, "agents/a/"],
};

/** Puts a sample in a home folder of its own. No private key is stored, so each is made afresh. */
function lay(name, change = (text) => text) {
  const key = JSON.stringify(newPrivateKey().export({ type: "pkcs8", format: "pem" }));
  const text = change(readFileSync(join(samples, name), "utf8").replaceAll('"FRESH KEY"', key));
  const [open, expected, place = name] = formats[name];
  const folder = temporaryFolder();
  const path = join(folder, place, place.endsWith("/") ? name : "");
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  vi.stubEnv("CELLWRIGHT_HOME", folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  return { open: async () => open({ folder, path, text }), expected, path, text };
}

test.each(readdirSync(samples))("the stored %s opens", async (name) => {
  const { open, expected } = lay(name);
  expect({ found: await open() }).toMatchObject({ found: expected });
});

test.each(readdirSync(samples))("a newer %s is refused, and left as it is", async (name) => {
  const { open, path, text } = lay(name, (stored) =>
    stored.replace(/("v"|"?version"?): ?1\b/, "$1: 2").replace('"v": 2', '"v":2'),
  );
  await expect(open()).rejects.toThrow(/newer/);
  expect(readFileSync(path, "utf8")).toBe(text);
});
