import { expect, test } from "vitest";
import { resolveParams } from "./declaration.ts";
import { withDefaults } from "./defaults.ts";
import { packProgram, unpackProgram } from "./program.ts";

const main = "export function main() {\n}\n";

test("a program's hash ignores file order and line endings, and nothing else", () => {
  const { hash, text } = packProgram({ "main.ts": main, "a.ts": "" });
  expect(packProgram({ "a.ts": "", "main.ts": main.replaceAll("\n", "\r\n") }).hash).toBe(hash);
  expect(packProgram({ "main.ts": main, "a.ts": " " }).hash).not.toBe(hash);
  expect(unpackProgram(text, hash).files["main.ts"]).toBe(main);
  expect(() => unpackProgram(`${text} `, hash)).toThrow(/does not match/);
});

test.each([
  [{ "a.ts": "" }, /needs a main.ts/],
  [{ "main.ts": main, "../a.ts": "" }, /inside the program's folder/],
  [{ "main.ts": "x".repeat(2 ** 21) }, /at most 200 source files and 2 MiB/],
  [{ "main.ts": main, "program.yaml": "version: 1\n\nparms: {}" }, /program.yaml:3: .*parms/],
  [{ "main.ts": main, "program.yaml": "version: 2" }, /program.yaml:1: version: format 2 is newer/],
])("a bad program is refused with its cause (%#)", (files, message) => {
  expect(() => packProgram(files)).toThrow(message);
});

test("parameters take their declared type and keep to their range", () => {
  const params =
    "{ speed: { default: 0.1, max: 0.25 }, look: { default: true }, side: { default: left, choices: [left, right] } }";
  const { declaration } = packProgram({ "main.ts": main, "program.yaml": `version: 1\nparams: ${params}` });
  expect(resolveParams(declaration, { speed: "0.2", look: "false" })).toEqual({
    speed: 0.2,
    look: false,
    side: "left",
  });
  for (const wrong of [
    { speed: "0.3" },
    { speed: "" },
    { speed: "fast" },
    { look: "maybe" },
    { side: "up" },
  ]) {
    expect(() => resolveParams(declaration, wrong)).toThrow(`Parameter ${Object.keys(wrong)[0]} cannot be`);
  }
  expect(() => resolveParams(declaration, { sped: 1 })).toThrow(
    /no parameter "sped". It has: speed, look, side/,
  );
});

test.each([
  "{ x: &axis { default: 0.1, max: 1 }, y: *axis }",
  "{ x: &axis { default: 0.1, max: 1 }, y: { <<: *axis, min: 0 } }",
  "{ x: { default: &reach 0.1 }, y: { default: 0.05, max: *reach } }",
  "{ x: { default: !!int 3 }, y: { default: !!int 3 } }",
])("a default that is written in takes effect and changes nothing else: %s", (params) => {
  const yaml = `version: 1 # Kept.\nparams: ${params}`;
  const { files, declaration } = packProgram({ "main.ts": main, "program.yaml": yaml });
  const written = packProgram(withDefaults(files, resolveParams(declaration, { x: 0.01 })));
  const { x, y } = declaration.params;
  expect(written.declaration.params).toEqual({ x: { ...x, default: 0.01 }, y });
  expect(written.files["program.yaml"]).toContain("# Kept.");
});
