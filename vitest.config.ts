import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const kit = fileURLToPath(new URL("edge/kit/index.ts", import.meta.url));

/** Files share a worker, since loading every library afresh for each would take a third of the time. */
const shared = { isolate: false, setupFiles: ["tests/fixtures/between-files.ts"] };

function project(name: string, include: string[], seconds: number, options = {}) {
  const timeouts = { testTimeout: seconds * 1000, hookTimeout: seconds * 1000 };
  // The default second is too short on a busy machine.
  const expect = { poll: { timeout: 60_000 } };
  return {
    resolve: { alias: { "cellwright/kit": kit } },
    test: { name, include, expect, ...timeouts, ...options },
  };
}

/** The installs take a third of the system tests' time, and would otherwise end alone. */
class InstallsFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const isInstall = ({ moduleId }: TestSpecification) => Number(moduleId.endsWith("/install.test.ts"));
    return (await super.sort(files)).sort((a, b) => isInstall(b) - isInstall(a));
  }
}

export default defineConfig({
  test: {
    maxWorkers: 2,
    sequence: { sequencer: InstallsFirst },
    projects: [
      project(
        "unit",
        ["{protocol,host,edge,cloud,scripts}/**/*.test.ts", "tests/whole/**/*.test.ts"],
        120,
        shared,
      ),
      project("system", ["tests/system/**/*.test.ts"], 600),
      project("accept", ["tests/accept/**/*.test.ts"], 3600),
    ],
  },
});
