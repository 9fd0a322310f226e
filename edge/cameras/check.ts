import { systemClock as clock } from "@cellwright/host/clock";
import type { ArmSetup } from "@cellwright/protocol/cells/profile";
import type { CameraReport, Problem } from "./cameras.ts";
import { openRosCameras } from "./process/open.ts";

/** Every observation waits for a new frame, and below this rate that wait shows. */
const leastHertz = 10;
/** As long as a rate is measured over. */
const watchSeconds = 2;

interface CameraCheck extends CameraReport {
  /** It works, but not well. */
  warning: Problem | null;
}

export function rateWarning({ hertz, fault }: CameraReport): Problem | null {
  if (fault || hertz >= leastHertz) return null;
  return {
    problem: `Only ${hertz} frames a second arrive.`,
    remedy: "Use a USB 3 port and cable, lower its resolution, or raise net.core.rmem_max to 16777216.",
  };
}

/**
 * Listens to a physical cell's cameras for a few seconds, beside the daemon or without it. Throws if ROS 2 cannot
 * be had, which `checkRos` tells first.
 */
export async function checkCameras(setup: ArmSetup): Promise<Record<string, CameraCheck>> {
  const cameras = await openRosCameras(setup);
  try {
    if (cameras.process) await clock.sleep(watchSeconds);
    const reports = Object.entries(cameras.reports());
    return Object.fromEntries(
      reports.map(([name, report]) => [name, { ...report, warning: rateWarning(report) }]),
    );
  } finally {
    await cameras.close();
  }
}
