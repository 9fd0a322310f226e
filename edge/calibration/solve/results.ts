import { CellwrightError } from "@cellwright/protocol/errors";
import type { Pose } from "@cellwright/protocol/geometry/pose";

/** One standard deviation, as the length of the error vector. */
export interface Uncertainty {
  positionMm: number;
  rotationDeg: number;
}

/** Between the corners seen and where the solution puts them. Millimetres are across the line of sight. */
export interface Residuals {
  rmsPx: number;
  rmsMm: number;
  maxMm: number;
}

export interface Rejection {
  /** `pose_disagrees` is a stale flange pose, or a board or camera that had moved. */
  reason: "too_few_corners" | "poor_fit" | "pose_disagrees";
  message: string;
}

export interface ViewReport {
  /** The view's place in the input, from 0. */
  view: number;
  /** Absent if the view was used. */
  rejected?: Rejection;
  /** Board indices of the corners that were left out. */
  strayCorners: number[];
  /** Absent if there was no corner to measure. */
  residuals?: Residuals;
}

interface Solution {
  uncertainty: Uncertainty;
  /** Over the views that were used. */
  residuals: Residuals;
  views: ViewReport[];
  warnings: string[];
}

export interface MountSolution extends Solution {
  /** The camera's optical frame in the flange frame. */
  mount: Pose;
  /** The board's frame in the base frame. */
  board: Pose;
  boardUncertainty: Uncertainty;
  /** Standard deviations along each axis, estimated from the capture. */
  noise: { cornerPx: number; robotMm: number; robotDeg: number };
}

/** Its uncertainty is relative to the board, whose own is in `MountSolution.boardUncertainty`. */
export interface CameraSolution extends Solution {
  /** The camera's optical frame in the base frame. */
  pose: Pose;
  usedDepth: boolean;
}

/** For views that are well formed, but give no solution that can be trusted. */
export function refuse(message: string): never {
  throw new CellwrightError("check_failed", message);
}
