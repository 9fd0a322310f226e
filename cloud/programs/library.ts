import { problemsAside } from "@cellwright/host/program-checks";
import { CellwrightError } from "@cellwright/protocol/errors";
import { type Layout, layoutSchema } from "@cellwright/protocol/graph/format";
import { parseJson } from "@cellwright/protocol/parse";
import type { Program } from "@cellwright/protocol/programs/program";
import type { Core } from "../core.ts";
import { findVersion, lastSaveOf, latestOf, latestVersions, type VersionRow } from "./queries.ts";
import { shippedPrograms } from "./shelf.ts";
import { storedProgram } from "./stored.ts";

export function describeVersion({ position: _, layout: __, ...version }: VersionRow) {
  return version;
}

/** Saved programs at their latest version, then the shipped ones, whose `version` is null. */
export async function listPrograms({ store }: Core) {
  const shipped = (await shippedPrograms()).map(({ name, hash, kind, declaration }) => ({
    ...{ name, version: null, hash, kind, description: declaration.description ?? "" },
    ...{ message: "", problems: 0, actor: null, at: null },
  }));
  return [...latestVersions(store.db).map(describeVersion), ...shipped];
}

async function layoutOf({ blobs }: Core, { layout }: VersionRow): Promise<Layout> {
  return layout ? parseJson(layoutSchema, (await blobs.get(layout)).toString(), "A layout") : {};
}

const contentOf = ({ hash, kind, files, declaration }: Program) => ({ hash, kind, files, declaration });

/** Left out, `version` is the latest, or else the shipped program. Null is always the shipped one. */
export async function openProgram(core: Core, { name, version }: { name: string; version?: number | null }) {
  const { db } = core.store;
  const latest = latestOf(db, name);
  const row = version === undefined ? latest : version === null ? undefined : findVersion(db, name, version);
  const shipped = row || version ? undefined : (await shippedPrograms()).find((each) => each.name === name);
  const program = row ? await storedProgram(core.blobs, row.hash) : shipped;
  if (!program) {
    const message =
      latest && version
        ? `${name} has no version ${version}. Its latest is ${latest.version}.`
        : `There is no ${version ? "saved " : ""}program ${name}. \`cellwright programs\` lists them.`;
    throw new CellwrightError("not_found", message);
  }
  return {
    ...{ name, version: row?.version ?? null, latest: latest?.version ?? null, ...contentOf(program) },
    layout: row ? await layoutOf(core, row) : (shipped?.layout ?? {}),
    problems: await problemsAside(program),
  };
}

/** Any program that the cloud has, with the best layout that it knows and the name that it was last saved under. */
export async function programByHash(core: Core, hash: string) {
  const row = lastSaveOf(core.store.db, hash);
  const shipped = (await shippedPrograms()).find((each) => each.hash === hash);
  return {
    ...contentOf(shipped ?? (await storedProgram(core.blobs, hash))),
    layout: row?.layout ? await layoutOf(core, row) : (shipped?.layout ?? {}),
    saved: row ? { name: row.name, version: row.version } : null,
  };
}
