import type { ErrorCode, Failure } from "@cellwright/protocol/errors";
import { describePlace } from "@cellwright/protocol/graph/firings";
import { hashSchema } from "@cellwright/protocol/record/ids";
import { removalNotice } from "@cellwright/protocol/rules/removal";
import { type StopVerdict, stoppingCheck } from "@cellwright/protocol/rules/replays";
import { storedImages, viewName } from "@cellwright/protocol/tools/images";
import { z } from "zod";
import type { Episode } from "../../episodes/tables.ts";
import type { LedgerRecord } from "../../ledger/entry.ts";
import type { AgentImage } from "../assignments/employer.ts";
import { brief, clipped, figure, limitText, rounded } from "./brief.ts";
import { differenceOf } from "./difference.ts";
import { type Call, type Moment, outlineOf } from "./outline.ts";

const shown = { call: 5, check: 3, log: 4, step: 0 };
const maxFrames = 3;

/** An error in setting a scene up may describe that scene. */
const mayDescribeScene: ErrorCode[] = ["invalid_input", "internal"];

interface ReportInput {
  episode: Pick<
    Episode,
    "id" | "state" | "phase" | "outcome" | "reason" | "verdict" | "judgements" | "seconds"
  > &
    Partial<Pick<Episode, "recordingRemovedAt">>;
  records: readonly LedgerRecord[];
  success?: { id: string; records: readonly LedgerRecord[] };
  replay?: StopVerdict;
}

export type Report = ReturnType<typeof buildReport>;

/**
 * An agent reads this, so each field is named here and no record or row is copied whole. Beyond the verdict's
 * words it holds only what the controller itself said, or was told.
 */
export function buildReport({ episode, records, success, replay }: ReportInput) {
  const outline = outlineOf(records);
  const { moments } = outline;
  const stop = stoppingCheck(episode.reason);
  const checks = moments.filter((moment) => moment.kind === "check");
  const stopper = checks.findLast(({ check }) => check.name === stop?.name && !check.passed && !check.lifted);
  const lifted = [...new Set(checks.filter(({ check }) => check.lifted).map(({ check }) => check.name))];
  const unmet = episode.verdict?.conditions.filter(({ met }) => !met).map(({ description }) => description);
  const result = {
    episode: episode.id,
    outcome: episode.outcome ?? episode.state,
    seconds: figure(episode.seconds),
    reason: episode.reason ? toldOf(episode.reason, episode.phase === "begun") : undefined,
    node: nodeOf(episode),
    step: (stopper?.step ?? outline.lastStep) || undefined,
    check: stopper && {
      name: stopper.check.name,
      measured: figure(stopper.check.measured),
      limit: limitText(stopper.check),
      margin: figure(stopper.check.margin),
    },
    /** The checks that failed and stopped nothing, if this is itself a replay. */
    lifted: lifted.length > 0 ? lifted : undefined,
    unmet: unmet?.length ? unmet : undefined,
    /** The check stopped an episode whose goal was already met. */
    goalMet: episode.reason && episode.verdict?.success ? true : undefined,
    operatorNote: episode.judgements?.at(-1)?.note || undefined,
    replay,
    recording: episode.recordingRemovedAt ? removalNotice(episode.recordingRemovedAt) : undefined,
    last: lastMoments(moments).map(lineOf),
    lastSuccess: success && { episode: success.id, ...differenceOf(outline, outlineOf(success.records)) },
  };
  return { result, images: lastFrames(moments) };
}

const placeSchema = z.object({ node: z.string(), rounds: z.array(z.int()).max(16) });

/** Where a graph stopped. A task's reset program may be a graph too, and its nodes are not told. */
function nodeOf({ reason, phase }: ReportInput["episode"]): string | undefined {
  const { data: place } = placeSchema.safeParse(reason?.details);
  return place && phase === "begun" ? clipped(describePlace(place), 300) : undefined;
}

/** What an agent is told of a failure. `begun` is whether the scene had been set by then. */
export function toldOf(reason: Failure, begun = false) {
  const isWithheld = !begun && mayDescribeScene.includes(reason.code);
  const message = isWithheld ? "The cell could not set the episode up." : clipped(reason.message, 1000);
  return { code: reason.code, message };
}

/** The last few of each kind, so that chatter in the log does not crowd out the calls. */
function lastMoments(moments: Moment[]): Moment[] {
  const left = { ...shown };
  return moments
    .toReversed()
    .filter(({ kind }) => left[kind]-- > 0)
    .reverse();
}

function lineOf(moment: Moment): string {
  const time = `${moment.t.toFixed(1)}s`;
  switch (moment.kind) {
    case "call":
      return `${time} ${moment.tool} ${brief(moment.args)} -> ${answerOf(moment)}`;
    case "check": {
      const { name, measured, passed, lifted } = moment.check;
      const verdict = passed ? "passed" : `failed${lifted ? ", lifted" : ""}`;
      return `${time} check "${name}" ${figure(measured) ?? "NaN"} (${limitText(moment.check)}) ${verdict}`;
    }
    case "log":
      return `${time} log ${clipped(moment.message, 240)}`;
    case "step":
      return `${time} step ${moment.step}`;
  }
}

function answerOf({ result, error }: Call): string {
  if (error) return `${error.code}: ${clipped(error.message, 240)}`;
  if (result === undefined) return "no answer";
  const frames = framesIn(result);
  if (frames.length > 0) return `images from ${frames.map(({ camera }) => camera).join(", ")}`;
  if (typeof result !== "object" || result === null || !("joints" in result)) return brief(result);
  // The pose says where the arm is, more readably.
  return brief(Object.fromEntries(Object.entries(result).filter(([key]) => key !== "joints")));
}

function framesIn(result: unknown) {
  return storedImages(result)
    .filter(({ image }) => image.kind === "color" && hashSchema.safeParse(image.blob).success)
    .map(({ path, image }) => ({ camera: viewName(path) ?? "stream", blob: image.blob }));
}

/** The last colour image that the controller took with each camera, oldest first. */
function lastFrames(moments: Moment[]): AgentImage[] {
  const frames = new Map<string, AgentImage>();
  for (const moment of moments.toReversed()) {
    if (moment.kind !== "call") continue;
    for (const { camera, blob } of framesIn(moment.result)) {
      const label = `${camera} at ${rounded(Number(moment.t.toFixed(1)))} s${moment.step && ` in ${moment.step}`}`;
      if (!frames.has(camera)) frames.set(camera, { label, blob });
    }
  }
  return [...frames.values()].slice(0, maxFrames).reverse();
}
