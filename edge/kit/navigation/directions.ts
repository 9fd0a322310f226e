import { wrapAngle } from "@cellwright/protocol/geometry/rotation";

/** Rounding must not turn a level way into a climb, or move a way that lies on a band's edge into the next. */
const rounding = 1e-9;

interface DeadBands {
  /** Radians from level that count as level. */
  level: number;
  /** Radians from the heading that count as straight on. */
  ahead: number;
}

/** MapGPT's words: any climb comes first, and then a quarter turn to each side. `turn` is to the left. */
export function quadrantWords(turn: number, elevation: number, { level, ahead }: DeadBands): string {
  if (Math.abs(elevation) > level + rounding) return elevation > 0 ? "go up" : "go down";
  const left = wrapAngle(turn);
  if (Math.abs(left) <= ahead + rounding) return "go forward";
  if (Math.abs(left) > Math.PI / 2 + rounding) return "turn around";
  return left > 0 ? "turn left" : "turn right";
}

const bands = [
  "go forward",
  "turn slightly left",
  "turn sharply left",
  "turn around",
  "turn sharply right",
  "turn slightly right",
] as const;

/** SmartWay's words: six bands of 60°. An edge belongs to the band on its left, but both of its edges to turning around. */
export function bandWords(turn: number): string {
  const sixths = wrapAngle(turn) / (Math.PI / 3);
  if (Math.abs(sixths) >= 2.5 - rounding) return "turn around";
  return bands.at(Math.round(sixths + rounding)) as string;
}
