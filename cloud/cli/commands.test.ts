import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { progress } from "@cellwright/host/command";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { disposableCloud, temporaryFolder, until } from "../fixtures/disposable-cloud.ts";
import { ending, ScriptedCell } from "../fixtures/scripted-cell.ts";
import { exportLedger } from "./audit.ts";
import { call, parseArguments } from "./call.ts";
import { hold } from "./cells.ts";
import { pastTime } from "./commands/options.ts";
import { deploy } from "./deploy.ts";
import { exportEpisodes } from "./export.ts";
import { chooseCloud, noteLocalCloud } from "./local-cloud.ts";
import { replay } from "./replay.ts";
import { SimulatedCell } from "./simulated-cell.ts";

const daemon = fileURLToPath(new URL("../fixtures/scripted-daemon.mjs", import.meta.url));
const local = { url: "http://127.0.0.1:7420", token: "local" };

beforeEach(() => {
  vi.stubEnv("CELLWRIGHT_HOME", temporaryFolder());
  vi.stubEnv("CELLWRIGHT_URL", "");
  vi.stubEnv("CELLWRIGHT_TOKEN", "");
  return () => vi.unstubAllEnvs();
});

/** A disposable cloud that commands find, and what they print. */
async function localSite() {
  const site = await disposableCloud();
  await noteLocalCloud(site.cloud);
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  return { site, printed: () => log.mock.lastCall[0] };
}

test("the local cloud's token is private, and goes to no other address", async () => {
  const forget = await noteLocalCloud(local);
  expect(statSync(join(process.env.CELLWRIGHT_HOME, "local-cloud.json")).mode & 0o777).toBe(0o600);
  expect(chooseCloud({})).toEqual(local);
  expect(chooseCloud({ CELLWRIGHT_URL: `${local.url}/` })).toEqual(local);
  expect(() => chooseCloud({ CELLWRIGHT_URL: "http://127.0.0.1:7421" })).toThrow("Set CELLWRIGHT_TOKEN");
  expect(() => chooseCloud({ CELLWRIGHT_URL: "http://lab.example", CELLWRIGHT_TOKEN: "t" })).toThrow("https");
  forget();
  expect(() => chooseCloud({})).toThrow("No cloud is running");
});

test("a note left by a cloud that was killed is not trusted", () => {
  const { pid } = spawnSync(process.execPath, ["--version"]);
  writeFileSync(
    join(process.env.CELLWRIGHT_HOME, "local-cloud.json"),
    JSON.stringify({ version: 1, ...local, pid }),
  );
  expect(() => chooseCloud({})).toThrow("No cloud is running");
});

test.each([
  ['{"position": [NaN, 0, 0]}', "finite numbers"],
  ['{"position": [1e999, 0, 0]}', "finite numbers"],
  ['{"message": "NaN",}', "not JSON"],
])("the arguments %s are refused with their cause", (text, cause) => {
  expect(() => parseArguments(text)).toThrow(cause);
});

test("call saves images inside its folder, whatever the cell names its cameras", async () => {
  const { site, printed } = await localSite();
  const observe = async () => ({
    cameras: { "../up": { color: { blob: await cell.putBlob("pixels"), kind: "color" } } },
  });
  const cell = await site.addCell("a", { call: observe });
  const out = temporaryFolder();
  await call("a", "observe", undefined, { out });
  const { path, blob } = JSON.parse(printed()).cameras["../up"].color;
  expect([dirname(path), readFileSync(path, "utf8")]).toEqual([out, "pixels"]);

  cell.record("call.ended", { call: 1, result: await observe() });
  await until(async () => expect(await site.episodes()).toMatchObject([{ picture: blob }]));
});

test("a pipe is never replaced by an export or a recording, even with --force", async () => {
  const pipe = join(temporaryFolder(), "pipe");
  execFileSync("mkfifo", [pipe]);
  const writers = [
    () => exportEpisodes(undefined, { out: pipe, force: true }, {}),
    () => replay("any", { save: pipe, force: true }),
    () => exportLedger(pipe),
  ];
  for (const write of writers) await expect(write()).rejects.toThrow("not a regular file");
});

test("a time is a date, a time or an age, and never a day that does not exist", () => {
  expect(pastTime("2030-01-01T12:00Z")).toBe(Date.UTC(2030, 0, 1, 12));
  expect(Math.round((Date.now() - pastTime("2d")) / 3_600_000)).toBe(48);
  for (const bad of ["2030-02-30", "yesterday", "7"]) expect(() => pastTime(bad)).toThrow("not a time");
});

test("progress stays on one line of a terminal, however long the reason that a job waits", () => {
  const write = vi.fn();
  const terminal = vi.spyOn(process, "stderr", "get").mockReturnValue({ isTTY: true, columns: 12, write });
  progress("No cell\nis free: 1 running an episode.");
  terminal.mockRestore();
  expect(write.mock.calls).toEqual([["\r\x1b[KNo cell is "]]);
});

test("hold fails while the cell has not confirmed it", async () => {
  const { site } = await localSite();
  await site.enrol("a");
  await expect(hold("a", {})).rejects.toMatchObject({ code: "unknown_outcome" });
});

test("deploy --wait rides out a restart on another port, and fails with a deployment that fails", async () => {
  const { site, printed } = await localSite();
  const cell = await site.enrol("a");
  const options = { task: "pick-brick", episodes: 2, wait: true };
  const waiting = deploy("pick-brick", options);
  await until(async () => expect((await site.api.deployments.list.query()).items).toHaveLength(1));
  await site.restart();
  await noteLocalCloud(site.cloud);
  await cell.connect();
  await waiting;
  expect(printed()).toContain("2 of 2 episodes done, 2 succeeded");

  cell.script.run = () => ending("refused", "program_refused");
  await expect(deploy("pick-brick", options)).rejects.toMatchObject({ code: "program_refused" });
});

test("a simulated cell gets a token once, is started again when it dies, and is stopped", async () => {
  const { cloud, records } = await disposableCloud();
  const folder = join(temporaryFolder(), "sim-1");
  const sim = new SimulatedCell(cloud, { name: "sim-1", daemon, folder, profile: "p", pace: 2 });
  onTestFinished(() => sim.stop());
  const start = (index) =>
    until(() => JSON.parse(readFileSync(join(folder, "starts"), "utf8").split("\n")[index]));
  const first = await start(0);
  expect(first.args.join(" ")).toContain(`--cloud 127.0.0.1:${cloud.link.port}`);
  const cell = await (await ScriptedCell.enrol(first.token)).connect();
  await until(() => expect(records("cell.started")).toHaveLength(1));
  await cell.vanish();

  writeFileSync(join(folder, "identity.json"), "{}");
  process.kill(first.pid, "SIGKILL");
  const second = await start(1);
  expect(second.token).toBeUndefined();
  await sim.stop();
  expect(() => process.kill(second.pid, 0)).toThrow("ESRCH");
});

test("a simulated cell that cannot start at all fails with its own error", async () => {
  const { cloud } = await disposableCloud();
  const sim = new SimulatedCell(cloud, {
    name: "sim-1",
    daemon,
    folder: temporaryFolder(),
    profile: "broken",
  });
  await expect(sim.running).rejects.toMatchObject({
    code: "invalid_input",
    message: "sim-1: broken.yaml:3: no such key",
  });
});
