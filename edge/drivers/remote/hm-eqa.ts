// env_hmeqa. Its "normal" frame has z up, and its angles run to the left of y.
import { pinhole } from "@cellwright/protocol/cells/camera";
import { fromColumns, wrapAngle } from "@cellwright/protocol/geometry/rotation";
import { vec3Schema } from "@cellwright/protocol/geometry/schemas";
import { lerp, type Vec3 } from "@cellwright/protocol/geometry/vector";
import type { Stance } from "@cellwright/protocol/tools/house";
import { z } from "zod";
import { BaseFrame } from "./base-frame.ts";
import type { Environment } from "./house-tools.ts";
import { colourSchema, millimetres } from "./pictures.ts";

const forward = 1;
const stride = 0.25;
/** `step_pose` puts the robot back at its first floor's height, so stairs are a wall. This is more than any sill. */
const maxRise = 0.3;

const range = z.tuple([z.number(), z.number()]);
const briefingSchema = z.object({
  question: z.string().min(1),
  choices: z.array(z.string()).min(1).max(26),
  tsdf_bnds: z.tuple([range, range, range]),
});
const matrix = z.object({
  shape: z.array(z.int()).length(2),
  data: z.custom<Float32Array | Float64Array>(
    (data) => data instanceof Float32Array || data instanceof Float64Array,
  ),
});
const sightSchema = z.object({
  rgb: colourSchema,
  depth: matrix,
  intrinsics: matrix,
  cam_pose_matrix: matrix.refine(({ data }) => data.length === 16),
  pose_normal: z.preprocess((array) => Array.from((array ?? []) as number[]), vec3Schema),
  angle: z.number(),
});
const placedSchema = z.object({ info: z.object({ angle: z.number() }) });
const strideSchema = z.object({ info: z.object({ collided: z.boolean(), pose_normal: vec3Schema }) });

export const hmEqa: Environment = {
  tools: ["walk", "answer"],
  cameras: ["wide"],
  async begin(server) {
    const { question, choices, tsdf_bnds } = server.parse(briefingSchema, "reset", server.briefing);
    const [[left, right], [near, far]] = tsdf_bnds;
    const first = await server.read(sightSchema, "observe_egocentric");
    const floor = first.pose_normal[2];
    let robot: Stance = { position: first.pose_normal, heading: first.angle + Math.PI / 2 };
    const frame = new BaseFrame(robot);

    /** Passes through anything, so it is used only to turn, and to go back along a stride. */
    async function place([x, y]: Vec3, heading: number): Promise<Stance> {
      const action = JSON.stringify({ position_normal: [x, y], angle: heading - Math.PI / 2 });
      await server.read(placedSchema, "step_pose", { action });
      return { position: [x, y, floor], heading };
    }

    async function sightOf(turn: number) {
      await place(robot.position, robot.heading + turn);
      const { rgb, depth, intrinsics, cam_pose_matrix } = await server.read(
        sightSchema,
        "observe_egocentric",
      );
      const { data } = cam_pose_matrix;
      const column = (nth: number) => vec3Schema.parse([data[nth], data[4 + nth], data[8 + nth]]);
      const pose = frame.pose({
        position: column(3),
        quaternion: fromColumns(column(0), column(1), column(2)),
      });
      const lens = pinhole(rgb, intrinsics.data[0] as number);
      const view = { color: rgb, depth: millimetres(depth), depth_scale: 0.001, intrinsics: lens, pose };
      return { turn: wrapAngle(turn), view };
    }

    return {
      // The bounding box of the whole house, from which the benchmark's own agents take their number of steps.
      briefing: { text: question, choices, floor_area: (right - left) * (far - near) },
      stance: () => frame.stance(robot),
      async look(turns) {
        const sights = [];
        for (const turn of turns) sights.push(await sightOf(turn));
        return sights;
      },
      async walk(turn, metres) {
        robot = await place(robot.position, wrapAngle(robot.heading + turn));
        for (let rest = metres; rest > 1e-6; rest -= stride) {
          const { info } = await server.read(strideSchema, "step_discrete", { action: forward });
          if (Math.abs(info.pose_normal[2] - floor) > maxRise) return true;
          const [x, y] = lerp(robot.position, info.pose_normal, Math.min(1, rest / stride));
          robot = { ...robot, position: [x, y, floor] };
          if (info.collided) return true;
        }
        return false;
      },
    };
  },
};
