import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { lean } from "./lean.ts";
import { packagePath } from "./package-path.ts";

test("the systemd unit and the container image give the same settings", () => {
  const settings = Object.entries({ NODE_OPTIONS: lean.nodeOption, ...lean.environment });
  for (const file of ["infra/systemd/cellwright-edge.service", "infra/container/Dockerfile"])
    expect(readFileSync(packagePath(file), "utf8")).toContain(
      settings.map((pair) => pair.join("=")).join(" "),
    );
});

test.runIf(process.platform === "linux")(
  "a bare daemon starts itself afresh with them, and only once",
  () => {
    // Node 20 has no execve, so this one only says what it was given.
    const execve = "process.execve = (...given) => { console.log(JSON.stringify(given)); process.exit(); }";
    const command = [packagePath("dist/cellwright-edge.js"), "run", "--profile", "absent", "--json"];
    const args = ["--import", `data:text/javascript,${execve}`, ...command];
    const run = (env) => JSON.parse(spawnSync(process.execPath, args, { env, encoding: "utf8" }).stdout);
    const [file, words, env] = run({});
    expect([file, words]).toEqual([process.execPath, [process.execPath, lean.nodeOption, ...args]]);
    expect(env).toMatchObject(lean.environment);
    expect(run(env)).toMatchObject({ error: { code: "not_found" } });
  },
);
