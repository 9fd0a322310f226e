import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { writeLicenses } from "../../scripts/bundle.mjs";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const next = fileURLToPath(import.meta.resolve("next/dist/bin/next"));

const { status } = spawnSync(process.execPath, [next, "build"], {
  cwd: here("."),
  env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1" },
  stdio: "inherit",
});
if (status !== 0) process.exit(status ?? 1);

// Next exports only inside its own folder.
const target = here("../../dist/console");
rmSync(target, { recursive: true, force: true });
cpSync(here("out"), target, { recursive: true });
rmSync(here("out"), { recursive: true });

// The cloud sends these to a browser that takes gzip, and spends nothing on compressing.
for (const file of readdirSync(target, { recursive: true }).filter((name) => /\.(js|css)$/.test(name)))
  writeFileSync(join(target, `${file}.gz`), gzipSync(readFileSync(join(target, file)), { level: 9 }));

const { dependencies } = JSON.parse(readFileSync(here("package.json"), "utf8"));
const bundled = Object.keys(dependencies).filter((name) => !name.startsWith("@cellwright/"));
writeLicenses(
  target,
  bundled.map((name) => here(`../../node_modules/${name}`)),
);
