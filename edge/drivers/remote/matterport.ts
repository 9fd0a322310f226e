// env_mp3d. Its z is up, its positions are the camera's, and its headings run clockwise from y.
import { pinhole } from "@cellwright/protocol/cells/camera";
import { wrapAngle } from "@cellwright/protocol/geometry/rotation";
import { vec3Schema } from "@cellwright/protocol/geometry/schemas";
import type { Stance } from "@cellwright/protocol/tools/house";
import { z } from "zod";
import { angleBetween, BaseFrame, cameraAt, nearest, radians } from "./base-frame.ts";
import type { Environment } from "./house-tools.ts";
import { colourSchema } from "./pictures.ts";
import { opened } from "./reveal.ts";

/** The server does not say how high each panorama was taken. This is usual for Matterport's tripod. */
const cameraHeight = 1.5;
const verticalField = radians(60);
const elevations: Record<string, number> = { pano: 0, up: radians(30), down: radians(-30) };
const headingOf = (clockwise: number) => Math.PI / 2 - clockwise;

const briefingSchema = z.object({ instruction: z.string().min(1) });
const waySchema = z.object({
  heading: z.number(),
  elevation: z.number(),
  distance: z.number(),
  position: vec3Schema,
});
const placeSchema = z.object({
  viewpoint_id: z.string().min(1),
  heading: z.coerce.number(),
  position_json: z.preprocess(opened, vec3Schema),
  navigable_json: z.record(z.string(), waySchema).default({}),
});
const panoramaSchema = z
  .object({
    views: z.array(colourSchema).min(1),
    view_meta: z.array(z.object({ heading_deg: z.number(), elevation_deg: z.number() })),
  })
  .refine(({ views, view_meta }) => views.length === view_meta.length, { path: ["view_meta"] });

export const matterport: Environment = {
  tools: ["viewpoints", "go_to"],
  cameras: ["pano", "up", "down"],
  async begin(server) {
    const { instruction } = server.parse(briefingSchema, "reset", server.briefing);
    let place = await server.read(placeSchema, "observe_navigable");
    /** All 36 views come at once, and face the same ways whichever way the robot does. */
    let panorama: z.infer<typeof panoramaSchema> | undefined;
    const standing = (): Stance => ({
      position: place.position_json,
      heading: headingOf(radians(place.heading)),
    });
    const frame = new BaseFrame(standing());

    return {
      briefing: { text: instruction, choices: [], floor_area: 0 },
      stance: () => frame.stance(standing()),
      viewpoints: () => ({
        here: place.viewpoint_id,
        neighbours: Object.entries(place.navigable_json).map(([id, way]) => ({
          ...{ id, position: frame.point(way.position), elevation: way.elevation, distance: way.distance },
          turn: wrapAngle(headingOf(way.heading) - standing().heading),
        })),
      }),
      async goTo(viewpoint_id) {
        await server.call("step_waypoint", { viewpoint_id });
        panorama = undefined;
        place = await server.read(placeSchema, "observe_navigable");
        if (place.viewpoint_id !== viewpoint_id) throw server.fault("did not go to a neighbouring viewpoint");
      },
      async look(turns, camera) {
        panorama ??= await server.read(panoramaSchema, "observe_panorama");
        const { views, view_meta } = panorama;
        const { position, heading: facing } = standing();
        const drawn = views.map((color, nth) => {
          const { heading_deg, elevation_deg } = view_meta[nth] as (typeof view_meta)[number];
          return { color, heading: headingOf(radians(heading_deg)), elevation: radians(elevation_deg) };
        });
        return turns.map((turn) => {
          const { color, heading, elevation } = nearest(drawn, (view) =>
            Math.hypot(angleBetween(view.heading, facing + turn), view.elevation - (elevations[camera] ?? 0)),
          );
          const { width, height } = color;
          const view = {
            color,
            // The server stretches each view's depth over 8 bits, which loses its scale.
            depth: { width, height, data: new Uint16Array(width * height) },
            depth_scale: 0.001,
            intrinsics: pinhole(color, height / 2 / Math.tan(verticalField / 2)),
            pose: frame.pose(cameraAt({ position, heading }, cameraHeight, elevation)),
          };
          return { turn: wrapAngle(heading - facing), view };
        });
      },
    };
  },
};
