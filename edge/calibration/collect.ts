import type { ArmSetup } from "@cellwright/protocol/cells/profile";
import { CellwrightError } from "@cellwright/protocol/errors";
import { compose, invert, type Pose } from "@cellwright/protocol/geometry/pose";
import type { Image } from "@cellwright/protocol/tools/results";
import { boardPoints, boardSize } from "./board/board.ts";
import type { Corner } from "./solve/capture.ts";
import { fitView } from "./solve/pnp.ts";
import type { Shot, Tour } from "./tour.ts";
import { boardPlace, viewpoints } from "./viewpoints.ts";

export interface Sight extends Shot {
  corners: Corner[];
}

/** What one camera saw. */
export interface Album {
  name: string;
  mount: "base" | "flange";
  /** Of the board. */
  sights: Sight[];
  /** With the arm at home, where episodes begin. */
  atHome?: Shot;
}

interface Collector {
  setup: ArmSetup;
  tour: Tour;
  detect(image: Image<Uint8Array>): Promise<Corner[]>;
  progress(text: string): void;
}

/** Nearer than this the fingers are close to the table, and a D435's colour lens is soft. */
const leastRange = 0.3;
/** The board's diagonal spans this many heights of the picture, which keeps its inner corners in at any roll. */
const fill = 1.15;
const picturesPerAside = 2;

/** An empty album for each camera that is to be calibrated, the wrist's first. */
export function albumsFor({ profile }: ArmSetup): Album[] {
  const { leaveOut, unwatched } = profile.calibration;
  const stranger = [...leaveOut, ...unwatched].find((name) => !Object.hasOwn(profile.cameras, name));
  if (stranger)
    throw new CellwrightError(
      "invalid_input",
      `The profile's calibration names a camera "${stranger}" that it lacks.`,
    );
  const albums = Object.entries(profile.cameras)
    .filter(([name]) => !leaveOut.includes(name))
    .map(([name, { mount }]): Album => ({ name, mount, sights: [] }))
    .sort((a, b) => Number(a.mount === "base") - Number(b.mount === "base"));
  if (albums[0]?.mount === "flange") return albums;
  throw new CellwrightError(
    "invalid_input",
    "Nothing moved: calibration needs a camera on the flange, which is what finds the board in the base frame.",
  );
}

/** Fills the albums, so that what was seen is there even if it throws. It begins and ends at home. */
export async function collect(albums: Album[], collector: Collector): Promise<void> {
  const { tour, progress } = collector;
  const fixed = albums.filter(({ mount }) => mount === "base");
  for (const album of albums.filter(({ mount }) => mount === "flange")) {
    await tour.home();
    await tour.openGripper();
    await circle(album, collector);
  }
  await tour.home();
  if (fixed.length > 0) {
    progress("Taking the arm aside for the fixed cameras");
    const shootAll = async () => {
      for (const album of fixed) for (let n = 0; n < picturesPerAside; n++) await sight(album, collector);
    };
    for await (const _ of tour.asides()) await shootAll();
    await tour.home();
    // In a cell too narrow to turn in, home is as far out of the way as the arm gets.
    if (fixed[0]?.sights.length === 0) await shootAll();
  }
  for (const album of albums) album.atHome = await tour.shoot(album.name);
}

async function sight(album: Album, { tour, detect }: Collector): Promise<Sight> {
  const shot = await tour.shoot(album.name);
  const seen = { ...shot, corners: await detect(shot.view.color) };
  album.sights.push(seen);
  return seen;
}

/** Finds the board from above where it should be, then goes round where it is. */
async function circle(album: Album, collector: Collector): Promise<void> {
  const { setup, tour, progress } = collector;
  const { board } = setup.profile.calibration;
  const mount = setup.profile.cameras[album.name]?.pose as Pose;
  const { view, flange } = await tour.shoot(album.name);
  const { fy, height } = view.intrinsics;
  const range = Math.max((Math.hypot(...boardSize(board)) * fy) / (fill * height), leastRange);
  const aim = { target: boardPlace(setup.profile), range, rest: compose(flange, mount).quaternion };

  await tour.aim(mount, viewpoints(aim)[0] as Pose);
  const first = await sight(album, collector);
  const fit = fitView({ intrinsics: view.intrinsics, board: boardPoints(board), corners: first.corners });
  if ("reason" in fit) {
    const [x, y] = aim.target.map((metres) => Math.round(metres * 1000));
    const advice = [
      `Lay the board face up with its middle near x = ${x} mm, y = ${y} mm, and light it evenly.`,
      "Check that it is the board of the profile, and that the profile has the camera's pose roughly right.",
      ...tour.skipped.map((why) => `The arm could not get over the board. ${why}`),
    ];
    const message = `Camera ${album.name} does not see the board: its picture has ${first.corners.length} corners.`;
    throw new CellwrightError("check_failed", [message, ...advice].join(" "));
  }
  const target = compose(compose(first.flange, mount), invert(fit.camera)).position;
  const poses = viewpoints({ ...aim, target }).slice(1);
  for (const [index, pose] of poses.entries()) {
    progress(`Camera ${album.name}: pose ${index + 1} of ${poses.length}`);
    if (await tour.aim(mount, pose)) await sight(album, collector);
  }
}
