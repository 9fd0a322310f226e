/** One expression of the product, and a wrong one in its place. */
interface PlantedBug {
  file: string;
  right: string;
  wrong: string;
  /** The rule by which the checker must object. */
  breaks: string;
  /** It shows in too few seeds for CI. */
  rare?: true;
}

const bug = (breaks: string, file: string, right: string, wrong: string) => ({ breaks, file, right, wrong });
const rare = (planted: PlantedBug): PlantedBug => ({ ...planted, rare: true });

export const plantedBugs: Record<string, PlantedBug> = {
  "starts-armed": bug("promise 1", "edge/robot/interlock.ts", "this.#clock.now() < this.#armedUntil", "true"),
  "arming-expires-without-a-halt": bug(
    "promise 1",
    "edge/robot/interlock.ts",
    'this.emit("expired")',
    "false",
  ),
  "gate-is-not-heeded": bug(
    "promise 1",
    "edge/robot/arm-plans.ts",
    "checkJointMove(now, { target, speed: args.speed ?? limits.maxJointSpeed / 2 })",
    "{ permit: { seconds: 2, joints: target } }",
  ),
  "repeats-run-again": bug("promise 2", "edge/link/commands.ts", "this.#seen.get(id)", "undefined"),
  "deadlines-are-ignored": rare(bug("promise 2", "edge/link/commands.ts", "late > 0", "false")),
  "restart-says-nothing-moved": rare(
    bug(
      "promise 2",
      "edge/link/commands.ts",
      '"The cell has restarted. The command may or may not have run before that, and will not run now."',
      '"Nothing moved."',
    ),
  ),
  "last-words-are-not-synced": rare(
    bug("liveness", "edge/daemon/recorded-cell.ts", "journal.syncLastWords()", "undefined"),
  ),
  "wall-clock-holds-up-jobs": rare(
    bug("liveness", "cloud/jobs/history.ts", "createdAt < startAt && attempts === 0", "true"),
  ),
  "moves-before-the-sync": bug("promise 2", "edge/robot/robot-service.ts", "recorder.sync()", "undefined"),
  "journal-folder-is-not-synced": bug(
    "promise 2",
    "edge/journal/segment-writer.ts",
    "!this.#isListed",
    "false",
  ),
  "any-lease-will-do": rare(bug("promise 2", "edge/link/commands.ts", "epoch === current", "true")),
  "crash-is-called-a-halt": bug("promise 2", "edge/journal/unfinished.ts", '"unknown_outcome"', '"halted"'),
  "hold-is-only-answered": bug(
    "promise 3",
    "edge/robot/safety.ts",
    "this.interlock.latch.cleared.includes(hold.id)",
    "true",
  ),
  "holds-are-not-saved": bug("promise 3", "edge/daemon/latch-file.ts", "latch === this.#saved", "true"),
  "cloud-forgets-holds": bug(
    "promise 3",
    "cloud/fleet/holds.ts",
    "core.store.db.select().from(pendingHolds).all()",
    "[]",
  ),
  "holds-are-sent-once": bug(
    "liveness",
    "cloud/fleet/holds.ts",
    "cell === undefined ? this.#presences.get(hold.cell) : hold.cell === cell",
    "false",
  ),
  "hand-control-halts-late": bug("promise 4", "edge/link/liveness.ts", "linkTiming.handSilenceAfter", "2.5"),
  "lost-link-ends-programs": bug(
    "promise 4",
    "edge/link/liveness.ts",
    "this.#answered = -Infinity",
    'this.#parts.cell.episode?.lease.revoke(new CellwrightError("offline", "The link was lost."))',
  ),
  "acknowledges-before-the-commit": bug(
    "promise 5",
    "cloud/store/store.ts",
    "attempt(write)",
    "(attempt(write)(), () => {})",
  ),
  "ledger-takes-a-gap": bug(
    "promise 5",
    "cloud/ledger/ingest.ts",
    "first.record.seq > head.seq + 1",
    "false",
  ),
  "lost-attempts-score": bug("scoring", "cloud/jobs/scoring.ts", "losses < maxLosses", "false"),
  "slots-score-twice": rare(
    bug(
      "scoring",
      "cloud/jobs/derive-slots.ts",
      "readSlot(db).get({ job, index })",
      "readSlot(db).get({ job, index }) ?? { episode: id, losses: 0, pending: false }",
    ),
  ),
  "changes-do-not-show": bug("promise 5", "cloud/ledger/ledger.ts", "leafHash(line) !== row.leaf", "false"),
  "second-put-is-not-synced": rare(
    bug("liveness", "host/blobs.ts", "syncFolder(dirname(path))", "undefined"),
  ),
  "batches-are-sent-once": bug(
    "liveness",
    "edge/journal/shipper.ts",
    "setTimeout(resend, resendMilliseconds)",
    "setTimeout(() => {})",
  ),
};
