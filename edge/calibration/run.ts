import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { CalibrationRef, CalibrationReport } from "@cellwright/protocol/cells/calibration";
import { CellwrightError, type Failure, toFailure } from "@cellwright/protocol/errors";
import { type Album, albumsFor, collect } from "./collect.ts";
import type { Description } from "./desk.ts";
import { BoardDetector } from "./detect/detector.ts";
import type { Calibration } from "./format.ts";
import { locateAll } from "./locate.ts";
import { calibrationPapers, refusalPapers } from "./papers.ts";
import { Shelf, writeAll } from "./shelf.ts";
import type { Station } from "./station.ts";
import { type Call, Tour } from "./tour.ts";

interface RunOptions {
  actor: string;
  progress(text: string): void;
  /** Halts the arm, and leaves the calibration as it was. */
  signal: AbortSignal;
}

interface Made {
  ref: CalibrationRef;
  report: CalibrationReport;
  folder: string;
}

/** Calibrates a cell and puts the result in use. If it rejects, the calibration in use has not changed. */
export async function runCalibration(
  { ask }: Station,
  { actor, progress, signal }: RunOptions,
): Promise<Made> {
  const cell = await ask({ step: "describe" });
  const { setup, subject } = cell;
  const albums = albumsFor(setup);
  const episode = await ask({ step: "begin", actor });
  // If this fails, the episode has ended already: a hold or a restart got there first.
  const end = (refusal?: Failure) => ask({ step: "end", episode, refusal }).catch(() => undefined);
  signal.addEventListener("abort", () => void end());
  const tour = new Tour(setup, ((tool, args) => ask({ step: "call", episode, tool, args })) as Call);
  const detector = new BoardDetector(setup.profile.calibration.board);
  try {
    // The listener misses an abort that came while the episode was beginning.
    signal.throwIfAborted();
    await collect(albums, { setup, tour, progress, detect: (image) => detector.detect(image) });
    progress("Solving");
    const located = locateAll(albums, setup.profile);
    const { cameras, outlooks, files } = await calibrationPapers(located, setup);
    const warnings = [
      ...located.flatMap((camera) => camera.warnings),
      ...skips(tour),
      ...blindSpots(outlooks),
    ];
    const report = { madeAt: Date.now(), by: actor, cameras, warnings };
    signal.throwIfAborted();
    const shelf = new Shelf(cell.folder);
    const ref = await shelf.add({ version: 1, subject, report, outlooks }, files);
    await shelf.choose(ref, actor);
    await end();
    return { ref, report, folder: shelf.path(ref.number, "") };
  } catch (error) {
    const failure = toFailure(signal.aborted ? signal.reason : error);
    const isRefusal = failure.code === "check_failed";
    if (isRefusal) failure.message = [failure.message, ...skips(tour)].join(" ");
    await end(isRefusal ? failure : undefined);
    throw isRefusal ? await refusal(failure, albums, cell) : CellwrightError.from(failure);
  } finally {
    await detector.close();
  }
}

function skips({ skipped }: Tour): string[] {
  return skipped.length > 0
    ? [`Poses skipped as unsafe or out of reach: ${skipped.length}. ${skipped[0]}`]
    : [];
}

function blindSpots(outlooks: Calibration["outlooks"]): string[] {
  return Object.entries(outlooks)
    .filter(([, { table }]) => !table)
    .map(
      ([name]) =>
        `Camera ${name}: it has no depth of the table with the arm at home, so a bump may go unnoticed.`,
    );
}

async function refusal({ message }: Failure, albums: Album[], { folder, setup, inUse }: Description) {
  const kept = join(folder, "refused");
  await rm(kept, { recursive: true, force: true });
  await writeAll(kept, await refusalPapers(albums, setup.profile));
  const standing = inUse ? `Calibration ${inUse.number} stays in use.` : "The cell is as it was.";
  const text = `The calibration is refused. ${message} ${standing} The pictures are in ${kept}.`;
  return new CellwrightError("check_failed", text, { folder: kept });
}
