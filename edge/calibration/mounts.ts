import { EventEmitter } from "node:events";
import type { CalibrationRef } from "@cellwright/protocol/cells/calibration";
import type { ArmSetup } from "@cellwright/protocol/cells/profile";
import { CellwrightError, toFailure } from "@cellwright/protocol/errors";
import type { Glimpse } from "./bumps/outlook.ts";
import { measureShift } from "./bumps/shift.ts";
import { mismatch, type Subject, subjectOf } from "./format.ts";
import type { Choice, Kept, Shelf } from "./shelf.ts";

/** One fresh view from a camera, with the arm at rest. */
type Look = (camera: string) => Promise<Glimpse>;

const recalibrate = "Run `cellwright-edge calibrate`";

/**
 * Where a cell believes that its cameras are. Emits `applied` with a calibration that has taken effect and
 * whoever chose it, and `change` when `trouble` may have changed.
 */
export class Mounts extends EventEmitter<{ applied: [Kept | undefined, string]; change: [] }> {
  /** The cell's setup, whose `cameras` always have the poses in use. */
  readonly setup: ArmSetup;
  readonly subject: Subject;
  readonly shelf: Shelf | undefined;
  readonly #nominal: ArmSetup["cameras"];
  #choice: string | undefined;
  #inUse: Kept | undefined;
  #unusable: CellwrightError | undefined;
  #bumped: CellwrightError | undefined;

  constructor(setup: ArmSetup, cellName: string, shelf?: Shelf) {
    super();
    this.#nominal = setup.cameras;
    this.setup = { ...setup, cameras: { ...setup.cameras } };
    this.subject = subjectOf(setup, cellName);
    this.shelf = shelf;
  }

  get ref(): CalibrationRef | null {
    return this.#inUse?.ref ?? null;
  }

  /** Why no task may start. */
  get trouble(): CellwrightError | undefined {
    return this.#unusable ?? this.#bumped;
  }

  /** Takes up the shelf's choice. Call it only between episodes. It never throws: see `trouble`. */
  refresh(): void {
    if (!this.shelf) return;
    const before = this.trouble?.message;
    try {
      const choice = this.shelf.choice();
      if (!this.#unusable && JSON.stringify(choice) === this.#choice) return;
      const kept = choice?.use ? this.#read(this.shelf, choice.use) : undefined;
      this.#unusable = undefined;
      this.#apply(kept, choice);
    } catch (error) {
      const remedy = `${recalibrate}, or choose another with \`cellwright-edge calibrate use\``;
      this.#unusable = new CellwrightError("uncalibrated", `${toFailure(error).message} ${remedy}.`);
      if (this.#inUse) this.#apply(undefined, undefined);
    }
    if (this.trouble?.message !== before) this.emit("change");
  }

  #read(shelf: Shelf, { number, hash }: CalibrationRef): Kept {
    const kept = shelf.read(number);
    const flaw =
      kept.ref.hash === hash ? mismatch(kept.subject, this.subject) : "has been edited since it was chosen";
    if (flaw) throw new CellwrightError("uncalibrated", `Calibration ${number} ${flaw}.`);
    return kept;
  }

  #apply(kept: Kept | undefined, choice: Choice | undefined): void {
    const found = new Map(Object.entries(kept?.report.cameras ?? {}));
    for (const [name, camera] of Object.entries(this.#nominal))
      this.setup.cameras[name] = { ...camera, pose: found.get(name)?.pose ?? camera.pose };
    this.#inUse = kept;
    this.#choice = JSON.stringify(choice);
    this.#bumped = undefined;
    this.emit("applied", kept, choice?.by ?? "cell:calibration");
  }

  /**
   * Looks through each calibrated camera, and throws if one has moved. That stands as `trouble` until a later
   * check passes or another calibration is chosen. With no calibration it looks at nothing.
   */
  async check(look: Look): Promise<Record<string, number>> {
    if (this.#unusable) throw this.#unusable;
    const { bumpTolerance, unwatched } = this.setup.profile.calibration;
    const shares: Record<string, number> = {};
    const findings: Record<string, string> = {};
    for (const [name, outlook] of Object.entries(this.#inUse?.outlooks ?? {})) {
      if (unwatched.includes(name) || !Object.hasOwn(this.#nominal, name)) continue;
      const { share, evidence } = measureShift(this.setup, outlook, await look(name));
      shares[name] = share;
      if (share > bumpTolerance)
        findings[name] =
          `Camera ${name} has moved since calibration ${this.ref?.number}: in its view, ${evidence}.`;
    }
    const cameras = Object.keys(findings);
    const remedy = `${recalibrate}, or put it back and run \`cellwright-edge calibrate check\`.`;
    const before = this.#bumped;
    this.#bumped = cameras.length
      ? new CellwrightError("uncalibrated", [...Object.values(findings), remedy].join(" "), { cameras })
      : undefined;
    if (this.#bumped !== before) this.emit("change");
    if (this.#bumped) throw this.#bumped;
    return shares;
  }
}
