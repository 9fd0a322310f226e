import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { temporaryFolder } from "@cellwright/host/fixtures/folder";
import { packagePath } from "@cellwright/host/package-path";
import { CellwrightError, toFailure } from "@cellwright/protocol/errors";
import { packProgram } from "@cellwright/protocol/programs/program";
import { afterAll, expect, test } from "vitest";
import { Sandbox } from "./sandbox.ts";

const sandbox = new Sandbox();
afterAll(() => sandbox.close());

const input = { params: {}, task: { name: "test", goal: "", timeLimit: 60 }, cell: {} };

async function run(body, serve = async () => {}, signal = new AbortController().signal) {
  const source = packProgram({ "main.ts": `export async function main(ctx) {\n${body}\n}` });
  return sandbox.run({ bundle: await sandbox.build(source), input, serve, signal });
}

test("what a program adds to the host's error stays out of the record", async () => {
  const refuse = async () => {
    throw new CellwrightError("unreachable", "Too far.", { moved: false });
  };
  const body =
    "await ctx.call('move_pose').catch((error) => { error.details.self = error.details; throw error; });";
  expect((await run(body, refuse).catch(toFailure)).details).toEqual({ moved: false });
});

test("arguments and claims that would swell or overflow as JSON never reach the host", async () => {
  const body = `const nest = (times, wrap) => Array.from({ length: times }).reduce(wrap, 0);
    let reads = 0;
    for (const args of [
      { pixels: new Array(1e6) },
      nest(20, (inner) => [inner, inner]),
      nest(500, (inner) => [inner]),
      { get late() { return reads++ ? 'x'.repeat(1e6) : ''; } },
    ]) await ctx.call('status', args).catch(() => {});
    return nest(500, (inner) => [inner]);`;
  const sizes = [];
  const claim = await run(body, async ({ args }) => void sizes.push(JSON.stringify(args).length));
  expect(sizes).toEqual(['{"late":""}'.length]);
  expect(claim).toBeUndefined();
});

test("calls made side by side resume in the same order, however their answers are bunched", async () => {
  const body = `const order = [];
    const both = Promise.all([
      ctx.call('first').then().then().then(() => order.push('first')),
      ctx.call('second').then(() => order.push('second')),
    ]);
    for (let busy = 0; busy < 1e8; busy++);
    await both;
    return order;`;
  expect(await run(body)).toEqual(["first", "second"]);
  expect(await run(body, () => setTimeout(300))).toEqual(["first", "second"]);
});

test("a program that cannot be loaded never runs the one before it instead", async () => {
  expect(await run("return 'earlier';")).toBe("earlier");
  const unloadable = "return '<!--';";
  await expect(run(unloadable, undefined, AbortSignal.abort())).rejects.toThrow();
  await expect(run(unloadable)).rejects.toThrow(/HTML comment/);
});

test("a build does not read the file that a program names as its source map", async () => {
  const folder = temporaryFolder();
  const file = join(folder, "scene.txt");
  writeFileSync(file, "wouldBeQuotedInTheRefusal");
  expect(await run(`return "built";\n//# sourceMappingURL=${pathToFileURL(file)}`)).toBe("built");
});

test("programs that are built at the same time all finish", async () => {
  const sources = ["export function main() {}", 'export * from "cellwright/kit";'];
  const bundles = sources.map((source) => sandbox.build(packProgram({ "main.ts": source })));
  await expect(Promise.all(bundles)).resolves.toHaveLength(2);
});

test("the sandbox's process holds no library but SES, since each adds to every collection", () => {
  const bundled = readFileSync(packagePath("dist/sandbox/guest.cjs"), "utf8");
  const libraries = new Set(bundled.match(/(?<=node_modules\/)[^/]+/g));
  expect([...libraries].sort()).toEqual(["@endo", "ses"]);
});

test("one program's garbage does not count against the memory of the next", async () => {
  const hungry = "return Array.from({ length: 40 }, () => new Array(2 ** 20).fill(0.5)).length;";
  for (let runs = 0; runs < 3; runs++) expect(await run(hungry)).toBe(40);
});
