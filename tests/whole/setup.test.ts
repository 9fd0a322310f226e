import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { listen } from "@cellwright/host/listen";
import { packagePath } from "@cellwright/host/package-path";
import Ajv from "ajv/dist/2020.js";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { Lab } from "../fixtures/lab.ts";

const lab = new Lab();
afterAll(() => lab.close());
const byName = ({ checks }) => Object.fromEntries(checks.map((finding) => [finding.check, finding]));

test("init writes a commented profile, and never over another file", async () => {
  expect((await lab.edge("init")).error.message).toContain("--host");
  expect((await lab.edge("init", "--host", "127.0.0.1", "--serial", "top=1")).error.message).toContain(
    "left, right, wrist",
  );
  await lab.edge("init", "--host", "127.0.0.1", "--name", "bench-1", "--serial", "wrist=012345");
  const text = readFileSync(join(lab.folder, "cell.yaml"), "utf8");
  expect(text).toContain("# MEASURE YOUR CELL");
  expect(parse(text)).toMatchObject({
    name: "bench-1",
    arm: { host: "127.0.0.1" },
    cameras: { wrist: { source: { serial: "012345" } } },
  });
  expect((await lab.edge("init", "--from", "sim-xarm6")).error.code).toBe("conflict");
  expect(readFileSync(join(lab.folder, "cell.yaml"), "utf8")).toBe(text);
});

test("every shipped profile and task passes its JSON Schema, and a misspelt key does not", () => {
  for (const [kind, folder] of [
    ["profile", "firmware-configs/profiles"],
    ["task", "edge/tasks"],
  ]) {
    const schema = JSON.parse(readFileSync(packagePath(`firmware-configs/schemas/${kind}.json`), "utf8"));
    const validate = new Ajv({ strict: false }).compile(schema);
    for (const file of readdirSync(packagePath(folder))) {
      const value = parse(readFileSync(packagePath(`${folder}/${file}`), "utf8"));
      expect([file, validate(value), validate({ ...value, nmae: "x" })]).toEqual([file, true, false]);
    }
  }
});

test("doctor names what a new physical cell lacks, each with its remedy", async () => {
  await lab.edge("init", "new.yaml", "--host", "127.0.0.1");
  // A connection's own port refuses others, and nothing can take it meanwhile.
  const server = createServer();
  const host = "127.0.0.1";
  const held = connect(await listen(server, { host, port: 0, remedy: "" }), host);
  onTestFinished(() => {
    held.destroy();
    server.close();
  });
  await once(held, "connect");
  const text = readFileSync(join(lab.folder, "new.yaml"), "utf8");
  lab.write({ "new.yaml": text.replace("  host:", `  port: ${held.localPort}\n  host:`) });
  const { error } = await lab.edge("doctor", "--profile", "new.yaml", "--data", "new");
  const statuses = Object.fromEntries(error.details.checks.map(({ check, status }) => [check, status]));
  expect(statuses).toMatchObject({
    arm: "fault",
    "ROS 2": "fault",
    calibration: "warning",
    sandbox: "ok",
    "cloud link": "fault",
  });
  for (const { status, remedy } of error.details.checks) expect(remedy === undefined).toBe(status === "ok");
});

test("doctor passes a linked cell, and notices when it is revoked", async () => {
  await lab.up("--sim", 0);
  await lab.edge("init", "sim.yaml", "--from", "sim-xarm6");
  const { token } = await lab.cellwright("cells", "add", "bench");
  await lab.start("cellwright-edge", ["run", "--profile", "sim.yaml", "--enrol", token]);
  await expect.poll(async () => (await lab.edge("status")).linked).toBe(true);
  expect(byName(await lab.edge("doctor", "--profile", "sim.yaml"))).toMatchObject({
    "cloud link": { status: "ok" },
    clock: { status: "ok" },
  });

  await lab.cellwright("cells", "revoke", "bench");
  const { error } = await lab.edge("doctor", "--profile", "sim.yaml");
  expect(byName(error.details)["cloud link"]).toMatchObject({
    status: "fault",
    detail: expect.stringContaining("revoked"),
  });
});
