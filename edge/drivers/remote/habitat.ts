// env_habitat, with VLN-CE's R2R settings. Its y is up, and an agent faces along its own -z.
import { pinhole } from "@cellwright/protocol/cells/camera";
import { rotate, wrapAngle } from "@cellwright/protocol/geometry/rotation";
import { vec3Schema } from "@cellwright/protocol/geometry/schemas";
import { distance, type Vec3 } from "@cellwright/protocol/geometry/vector";
import type { Stance } from "@cellwright/protocol/tools/house";
import { z } from "zod";
import { decodePng } from "../../cameras/encode.ts";
import type { AllowedServer } from "./allowed.ts";
import { angleBetween, BaseFrame, cameraAt, nearest, radians } from "./base-frame.ts";
import type { Environment } from "./house-tools.ts";
import { resized } from "./pictures.ts";

const cameraHeight = 1.25;
const stride = 0.25;
/** Habitat gives depth as a share of 10 m, and the server sends a thousand times that. The most means "or further". */
const depthUnit = { millimetres: 10, most: 1000 };

const briefingSchema = z.object({ instruction: z.string().min(1) });
const poseSchema = z.object({
  position: vec3Schema,
  rotation: z.tuple([z.number(), z.number(), z.number(), z.number()]),
});
const png = z
  .string()
  .min(40)
  .transform((text) => Buffer.from(text, "base64"));
const panoramaSchema = z.object({
  views: z.array(z.object({ heading_deg: z.number(), rgb_base64: png, depth_raw_base64: png })).min(1),
});
type Drawn = z.infer<typeof panoramaSchema>["views"][number];

const zUp = ([x, y, z]: Vec3): Vec3 => [-z, -x, y];

async function readStance(server: AllowedServer): Promise<Stance> {
  const { position, rotation } = await server.read(poseSchema, "observe_camera_pose");
  const [x, y] = zUp(rotate(rotation, [0, 0, -1]));
  return { position: zUp(position), heading: Math.atan2(y, x) };
}

async function imagesOf({ rgb_base64: rgb, depth_raw_base64: raw }: Drawn) {
  const sizeOf = (file: Buffer) => ({ width: file.readUint32BE(16), height: file.readUint32BE(20) });
  const color = { ...sizeOf(rgb), data: (await decodePng(rgb, "color")) as Uint8Array };
  const data = ((await decodePng(raw, "depth")) as Uint16Array).map((units) =>
    units < depthUnit.most ? units * depthUnit.millimetres : 0,
  );
  // The two cameras share a place and a field of view, and not a size.
  return { color, depth: resized({ ...sizeOf(raw), data }, color) };
}

export const habitat: Environment = {
  tools: ["walk"],
  cameras: ["pano"],
  async begin(server) {
    const { instruction } = server.parse(briefingSchema, "reset", server.briefing);
    let agent = await readStance(server);
    /** The server takes a stride with every turn, so a turn on the spot waits here for the next walk. */
    let turned = 0;
    let panorama: Drawn[] | undefined;
    const frame = new BaseFrame(agent);

    return {
      briefing: { text: instruction, choices: [], floor_area: 0 },
      stance: () => frame.stance({ ...agent, heading: agent.heading + turned }),
      async walk(turn, metres) {
        server.requireStepsLeft();
        turned = wrapAngle(turned + turn);
        const strides = Math.round(metres / stride);
        if (strides === 0) return false;
        const from = agent;
        // It rounds down to whole strides.
        await server.call("step_hightolow", { angle: turned, distance: (strides + 0.5) * stride });
        [turned, panorama, agent] = [0, undefined, await readStance(server)];
        return distance(from.position, agent.position) < (strides - 0.1) * stride;
      },
      async look(turns) {
        panorama ??= (await server.read(panoramaSchema, "observe_panorama")).views;
        const views = panorama;
        const sightOf = async (turn: number) => {
          const drawn = nearest(views, ({ heading_deg }) =>
            angleBetween(radians(heading_deg), turned + turn),
          );
          const offset = radians(drawn.heading_deg);
          const images = await imagesOf(drawn).catch(() => {
            throw server.fault("gave a picture that cannot be read");
          });
          const pose = frame.pose(cameraAt({ ...agent, heading: agent.heading + offset }, cameraHeight));
          // Its field is 90° wide.
          const intrinsics = pinhole(images.color, images.color.width / 2);
          return {
            turn: wrapAngle(offset - turned),
            view: { ...images, depth_scale: 0.001, intrinsics, pose },
          };
        };
        return Promise.all(turns.map(sightOf));
      },
    };
  },
};
