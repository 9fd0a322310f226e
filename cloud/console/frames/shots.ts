import type { HouseResults, Stance } from "@cellwright/protocol/tools/house";
import { storedImages } from "@cellwright/protocol/tools/images";
import type { Stored, ToolResults } from "@cellwright/protocol/tools/results";
import type { CallRow, Row } from "../episodes/rows.ts";

/** What one camera gave to one call. */
interface Frame {
  camera: string;
  call: number;
  t: number;
  color?: string;
  depth?: string;
  depthScale?: number;
  /** What a house robot's tagger took to be in view. */
  tags?: string[];
}

/** A call that returned images. */
export interface Shot {
  call: number;
  t: number;
  step: string | undefined;
  frames: Frame[];
  /** Where a house robot stood. */
  stance?: Stance;
}

export function shotsOf(rows: Row[]): Shot[] {
  return rows
    .filter((row) => row.kind === "call")
    .map((row) => {
      const shot = { call: row.call, t: row.end ?? row.start, step: row.step };
      return { ...shot, ...(sightsOf(row.result, shot) ?? { frames: framesOf(row) }) };
    })
    .filter(({ frames }) => frames.length > 0);
}

function sightsOf(result: unknown, { call, t }: Pick<Shot, "call" | "t">) {
  const { sights, position, heading = 0 } = (result ?? {}) as Partial<HouseResults<Stored>["look"]>;
  if (!Array.isArray(sights) || !position) return undefined;
  const frames = sights.map(({ turn, view, tags }) => ({
    ...{ camera: directionOf(turn), call, t },
    ...{ color: view.color.blob, depth: view.depth?.blob, depthScale: view.depth_scale },
    tags: [...new Set(tags.map(({ label }) => label))],
  }));
  return { frames, stance: { position, heading } };
}

function directionOf(turn: number): string {
  const degrees = Math.round((Math.abs(turn) * 180) / Math.PI);
  if (degrees === 0 || degrees === 180) return degrees ? "behind" : "ahead";
  return `${degrees}° ${turn > 0 ? "left" : "right"}`;
}

function framesOf({ call, tool, result, start, end }: CallRow): Frame[] {
  const frames = new Map<string, Frame>();
  for (const { path, image } of storedImages(result)) {
    // `observe` files images under their camera. A picture from any other tool goes by the tool's name.
    const camera = path.at(-2) ?? tool;
    const depthScale = (result as Partial<ToolResults<Stored>["observe"]>).cameras?.[camera]?.depth_scale;
    const frame = frames.get(camera) ?? { camera, call, t: end ?? start, depthScale };
    frames.set(camera, { ...frame, [image.kind === "depth" ? "depth" : "color"]: image.blob });
  }
  return [...frames.values()];
}

/** Each camera of the episode, with its latest frame up to a call. A house robot's are that call's own. */
export function framesAt(shots: Shot[], call: number): [camera: string, frame: Frame | undefined][] {
  const own = shots.find((shot) => shot.call === call);
  if (own?.stance) return own.frames.map((frame) => [frame.camera, frame]);
  const latest = new Map<string, Frame | undefined>();
  for (const frame of shots.flatMap(({ frames }) => frames)) {
    latest.set(frame.camera, frame.call <= call ? frame : latest.get(frame.camera));
  }
  return [...latest];
}
