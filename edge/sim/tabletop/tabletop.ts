import type { ArmSetup } from "@cellwright/protocol/cells/profile";
import { CellwrightError } from "@cellwright/protocol/errors";
import type { Joints } from "@cellwright/protocol/geometry/chain";
import { length } from "@cellwright/protocol/geometry/vector";
import { deriveSeed, Random } from "@cellwright/protocol/random";
import { colorOf, type Item, layOut } from "@cellwright/protocol/tasks/layout";
import type { Scene } from "@cellwright/protocol/tasks/scene";
import { sceneFormat } from "@cellwright/protocol/tasks/scene-format";
import type { Verdict } from "@cellwright/protocol/tasks/task";
import { drawColor, smallest } from "@cellwright/protocol/tasks/variation";
import { withTrueCameras } from "../camera-errors.ts";
import { type Contact, isRobot } from "../physics/contacts.ts";
import { loadMujoco, type Mujoco } from "../physics/mujoco.ts";
import { Physics, type PropState, type Recording } from "../physics/physics.ts";
import { timestep } from "../physics/servos.ts";
import type { Plant, PlantCommand } from "../plant.ts";
import type { Body, Scenery, Stage } from "../stage.ts";
import { furniture, siteOf, tableHeight } from "./furniture.ts";
import { judge, type ObjectState } from "./judge.ts";
import { drawLighting } from "./lighting.ts";
import { printedBoard } from "./printed-board.ts";
import { robotBodies, robotPoses } from "./robot-figure.ts";
import { itemPiece, type Piece } from "./shapes.ts";

/** One drawn scene. Its items are the first of the physics' props. */
interface Setting {
  items: readonly Item[];
  physics: Physics;
  scenery: Scenery;
  start: readonly PropState[];
  isSettled: boolean;
}

const plainLooks = sceneFormat.pick({ table: true, lighting: true }).parse({});
const maxDraws = 20;
const settleSeconds = 2;
/** A contact bears weight if it pushes upward more than sideways. */
const bearing = Math.SQRT1_2;

/** A simulated arm at a table. Every call is synchronous, and only `step` lets time pass. */
export class Tabletop implements Plant {
  readonly timestep = timestep;
  readonly #mujoco: Mujoco;
  readonly #setup: ArmSetup;
  readonly #robot: readonly Body[];
  #setting: Setting | undefined;
  #tick = 0;

  /** An empty table, with the arm at home and the gripper open. */
  static async create(setup: ArmSetup): Promise<Tabletop> {
    const [given, needed] = [setup.profile.presets.home.length, setup.arm.joints.length];
    if (given !== needed) {
      throw new CellwrightError(
        "invalid_input",
        `presets.home has ${given} joints, but the arm has ${needed}.`,
      );
    }
    return new Tabletop(await loadMujoco(), withTrueCameras(setup));
  }

  private constructor(mujoco: Mujoco, setup: ArmSetup) {
    this.#mujoco = mujoco;
    this.#setup = setup;
    this.#robot = robotBodies(setup);
    this.#setting = this.#build([], plainLooks, 0);
  }

  get #current(): Setting {
    if (!this.#setting) throw new CellwrightError("internal", "The simulated cell is closed.");
    return this.#setting;
  }

  /** Sets up the scene for `seed`, at rest and unsolved, with the arm at home. If it throws, nothing changes. */
  reset(scene: Scene, seed: number): void {
    const previous = this.#current;
    const random = new Random(deriveSeed(seed, "layout"));
    let flaw: string | undefined;
    for (let attempt = 0; attempt < maxDraws; attempt++) {
      const layout = layOut(scene, random, siteOf(this.#setup));
      if (!("items" in layout)) {
        flaw = layout.reason;
        continue;
      }
      const setting = this.#build(layout.items, scene, seed);
      flaw = this.#flawOf(setting, scene);
      if (flaw === undefined) {
        previous.physics.close();
        this.#setting = setting;
        this.#tick = 0;
        return;
      }
      setting.physics.close();
    }
    throw new CellwrightError(
      "invalid_input",
      `The task's scene cannot be set up in ${maxDraws} tries: ${flaw}.`,
    );
  }

  /** Clears the table but for the calibration board, with the arm at home. */
  layBoard(): void {
    const previous = this.#current;
    this.#setting = this.#build([], plainLooks, 0, [printedBoard(this.#setup.profile)]);
    previous.physics.close();
    this.#tick = 0;
  }

  #build(
    items: readonly Item[],
    looks: Pick<Scene, "table" | "lighting">,
    seed: number,
    fixtures: Piece[] = [],
  ): Setting {
    const { profile } = this.#setup;
    const random = new Random(deriveSeed(seed, "looks"));
    const tableColor = drawColor(looks.table.color, random, (name) => colorOf(items, name));
    const lighting = drawLighting(looks.lighting, profile.simulation?.brightness ?? 1, random);
    const pieces = [
      ...items.map((item) => itemPiece(item, tableHeight(profile))),
      ...furniture(this.#setup, tableColor),
      ...fixtures,
    ];
    const bodies = [...pieces.map(({ name, parts }) => ({ name, parts })), ...this.#robot];
    const physics = new Physics(this.#mujoco, this.#setup, pieces);
    const isSettled = physics.settle(settleSeconds);
    return { items, physics, scenery: { seed, lighting, bodies }, start: physics.props(), isSettled };
  }

  #flawOf(setting: Setting, scene: Scene): string | undefined {
    const contacts = setting.physics.contacts();
    const touch = contacts.find(({ body }) => isRobot(body));
    if (touch) return `at home, the ${touch.body.name} would touch the ${touch.other.name}`;
    if (!setting.isSettled) return "its objects do not come to rest";
    if (this.#judge(setting, scene, contacts).success)
      return "its success conditions hold before anything has moved";
    return undefined;
  }

  /** Judges this instant: an object that is still falling has not arrived. */
  judge(scene: Scene): Verdict {
    const { items } = this.#current;
    const missing = scene.objects.find(
      ({ name, count }) => smallest(count) > 0 && !items.some((item) => item.name === name),
    );
    if (missing || items.length === 0) {
      throw new CellwrightError(
        "conflict",
        "This task's scene is not on the table. Reset the cell with it first.",
      );
    }
    return this.#judge(this.#current, scene);
  }

  #judge(setting: Setting, scene: Scene, contacts?: Contact[]): Verdict {
    return judge(scene.success, objectStates(setting, contacts), tableHeight(this.#setup.profile));
  }

  /** The truth about each object, for tests and benchmarks. */
  objects(): ObjectState[] {
    return objectStates(this.#current);
  }

  /** Physics steps since the reset. */
  get tick(): number {
    return this.#tick;
  }

  stage(): Stage {
    const { physics, scenery } = this.#current;
    const { flange, poses } = robotPoses(this.#setup, physics.joints(), physics.gripperWidth());
    return {
      scenery,
      tick: this.#tick,
      poses: [...physics.props().map(({ pose }) => pose), ...poses],
      flange,
    };
  }

  step(command: PlantCommand): void {
    this.#current.physics.step(command);
    this.#tick++;
  }

  joints(): Joints {
    return this.#current.physics.joints();
  }

  torques(): readonly number[] {
    return this.#current.physics.torques();
  }

  gripperWidth(): number {
    return this.#current.physics.gripperWidth();
  }

  collision(): string | undefined {
    return this.#current.physics.collision();
  }

  /** The model and its state now, with the controls of each step from now until the next reset. */
  record(): Recording {
    return this.#current.physics.record();
  }

  close(): void {
    this.#setting?.physics.close();
    this.#setting = undefined;
  }
}

function objectStates({ items, physics, start }: Setting, contacts = physics.contacts()): ObjectState[] {
  const states = physics.props();
  const studCount = (index: number) => {
    const { form } = items[index] as Item;
    return "studs" in form ? form.studs[0] * form.studs[1] : 0;
  };
  const full = physics
    .interlocks()
    .filter(
      ({ upper, lower, studs, isHome }) => isHome && studs === Math.min(studCount(upper), studCount(lower)),
    );
  return items.map(({ name, form }, index) => {
    const own = contacts.filter(({ body }) => body.prop === index);
    const beneath = own.filter(({ other, force }) => !isRobot(other) && force[2] > bearing * length(force));
    return {
      name,
      form,
      start: (start[index] as PropState).pose,
      ...(states[index] as PropState),
      touchesRobot: own.some(({ other }) => isRobot(other)),
      supports: [...new Set(beneath.map(({ other }) => other.name))],
      interlockedOn: full
        .filter(({ upper }) => upper === index)
        .map(({ lower }) => (items[lower] as Item).name),
    };
  });
}
