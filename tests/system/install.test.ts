import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { packagePath } from "@cellwright/host/package-path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { disposableLab } from "../fixtures/disposable-lab.ts";
import { Lab } from "../fixtures/lab.ts";

const root = packagePath("");
const workshop = new Lab();
const checkout = join(workshop.folder, "checkout");
const sources = { git: `git+${pathToFileURL(checkout)}` };
/** What following the manual leaves in a checkout. Git ignores these, but `files` overrules `.gitignore`. */
const leftBehind = [
  "infra/container/tls/key.pem",
  "infra/container/.env",
  "examples/remote-policy/__pycache__/server.pyc",
];
/** A user's shell: without what `npm run` adds, which would lend the install this checkout's tools. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_ENV|VITEST)/.test(name)),
  ),
  PATH: process.env.PATH.split(":")
    .filter((folder) => !folder.includes("node_modules"))
    .join(":"),
};
const run = async (cwd, file, ...args) =>
  (await promisify(execFile)(file, args, { cwd, env, maxBuffer: 2 ** 26 })).stdout;

beforeAll(async () => {
  const files = (await run(root, "git", "ls-files", "--cached", "--others", "--exclude-standard")).split(
    "\n",
  );
  for (const file of files.filter((path) => path && existsSync(join(root, path))))
    cpSync(join(root, file), join(checkout, file));
  await run(checkout, "git", "init", "--quiet");
  await run(checkout, "git", "add", ".");
  await run(
    checkout,
    "git",
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.invalid",
    "commit",
    "-qm",
    "test",
  );
  workshop.write(Object.fromEntries(leftBehind.map((path) => [`checkout/${path}`, "private"])));
  await run(checkout, "npm", "pack", "--pack-destination", workshop.folder);
  sources.tarball = join(
    workshop.folder,
    readdirSync(workshop.folder).find((name) => name.endsWith(".tgz")),
  );
});
afterAll(() => workshop.close());

test("the tarball holds no key, token or cache that lay in the checkout", async () => {
  const packed = (await run(workshop.folder, "tar", "-tzf", sources.tarball)).split("\n");
  expect(packed).toContain("package/infra/container/compose.yaml");
  expect(leftBehind.filter((path) => packed.includes(`package/${path}`))).toEqual([]);
});

test.each([
  ["tarball", "locally"],
  ["tarball", "globally"],
  ["git", "locally"],
  ["git", "globally"],
])("installed from a %s %s, up serves the console and a deployment succeeds", async (source, how) => {
  const lab = disposableLab();
  const prefix = join(lab.folder, "prefix");
  mkdirSync(join(prefix, "lib"), { recursive: true });
  lab.write({ "package.json": '{ "type": "module" }' });
  await run(
    lab.folder,
    "npm",
    "install",
    ...(how === "globally" ? ["--global", "--prefix", prefix] : []),
    sources[source],
  );
  const bin = how === "globally" ? join(prefix, "bin") : join(lab.folder, "node_modules/.bin");
  lab.commands = { cellwright: [join(bin, "cellwright")], "cellwright-edge": [join(bin, "cellwright-edge")] };

  const { url } = await lab.up("--sim", 1);
  expect(await (await fetch(url)).text()).toContain("Cellwright");
  const pick = ["pick-brick", "--task", "pick-brick", "--episodes", 2];
  expect(await lab.cellwright("deploy", ...pick, "--wait")).toMatchObject({ episodes: 2, succeeded: 2 });
  expect(await lab.edge("try", ...pick)).toMatchObject({ episodes: 2, succeeded: 2 });
  if (how === "globally") return;

  const program = (position) =>
    `import type { Context } from "cellwright/kit";\nexport const main = (ctx: Context) => ctx.call("move_pose", { position: ${position} });`;
  lab.write({ "right.ts": program("[0.4, 0, 0.2]"), "wrong.ts": program("[0.4, 0]") });
  const check = (file) =>
    run(
      lab.folder,
      join(root, "node_modules/.bin/tsc"),
      "--noEmit",
      "--strict",
      "--module",
      "nodenext",
      file,
    );
  await check("right.ts");
  await expect(check("wrong.ts")).rejects.toMatchObject({ stdout: expect.stringContaining("wrong.ts(2") });
});
