import { CellwrightError } from "@cellwright/protocol/errors";
import { distance } from "@cellwright/protocol/geometry/vector";
import {
  type HouseResults,
  houseArguments,
  type Neighbour,
  panoramaTurns,
  type Sight,
  type Stance,
} from "@cellwright/protocol/tools/house";
import type { z } from "zod";
import type { AllowedServer } from "./allowed.ts";
import type { CallPlan, Presentation, Session } from "./presentation.ts";

type Tool = keyof typeof houseArguments;
type Call = { [Name in Tool]: { tool: Name; args: z.infer<(typeof houseArguments)[Name]> } }[Tool];

/** One environment's robot in one episode, in the base frame. */
interface Walker {
  briefing: HouseResults["briefing"];
  stance(): Stance;
  /** Where a server draws only certain directions, each sight is the nearest of them, and says which that is. */
  look(turns: number[], camera: string): Promise<Omit<Sight, "tags">[]>;
  viewpoints?(): { here: string; neighbours: Neighbour[] };
  goTo?(viewpoint: string): Promise<void>;
  /** Resolves with whether it met something. */
  walk?(turn: number, distance: number): Promise<boolean>;
}

export interface Environment {
  /** Besides briefing, look and panorama. */
  tools: Tool[];
  cameras: [string, ...string[]];
  begin(server: AllowedServer): Promise<Walker>;
}

/** Metres a call, and seconds on the cell's clock for a metre, for any move, and for a picture. */
const maxWalk = 5;
const seconds = { metre: 1, move: 1, picture: 0.05 };
const refuse = (message: string) => new CellwrightError("invalid_input", `Nothing moved: ${message}`);

/** An environment behind the same tools as the simulated house. It has no tagger. */
export function houseTools({ tools, cameras, begin }: Environment): Presentation {
  const names: Tool[] = ["briefing", "look", "panorama", ...tools];
  return {
    tools: Object.fromEntries(names.map((name) => [name, houseArguments[name]])),
    begin: async (server) => new HouseSession(await begin(server), cameras),
  };
}

class HouseSession implements Session {
  answer?: string;
  picture: Session["picture"];
  readonly #walker: Walker;
  readonly #cameras: Environment["cameras"];

  constructor(walker: Walker, cameras: Environment["cameras"]) {
    this.#walker = walker;
    this.#cameras = cameras;
  }

  whereabouts(): Stance {
    return this.#walker.stance();
  }

  plan(name: string, given: unknown): CallPlan {
    const walker = this.#walker;
    const { tool, args } = { tool: name, args: given } as Call;
    const instant = (result: () => unknown): CallPlan => ({
      kind: "query",
      run: async () => ({ result: result(), seconds: 0 }),
    });
    switch (tool) {
      case "briefing":
        return instant(() => walker.briefing);
      case "look":
        return this.#look(args.turns, args.camera);
      case "panorama":
        return this.#look([...panoramaTurns], args.camera);
      case "viewpoints":
        return instant(() => ({ ...walker.stance(), ...walker.viewpoints?.() }));
      case "go_to":
        // The server would go to any viewpoint in the house, by the shortest way.
        if (!walker.viewpoints?.().neighbours.some(({ id }) => id === args.viewpoint))
          throw refuse(`${args.viewpoint} is not next to this viewpoint.`);
        return this.#move(async () => void (await walker.goTo?.(args.viewpoint)));
      case "walk":
        if (args.distance > maxWalk)
          throw new CellwrightError("step_too_long", `Nothing moved: one walk may be ${maxWalk} m at most.`);
        return this.#move(async () => walker.walk?.(args.turn, args.distance));
      case "answer":
        if (args.choice >= walker.briefing.choices.length)
          throw refuse(`there are ${walker.briefing.choices.length} choices, counted from 0.`);
        return instant(() => {
          this.answer = String.fromCharCode(65 + args.choice);
          return { choice: args.choice };
        });
    }
  }

  #look(turns: number[], camera = this.#cameras[0]): CallPlan {
    if (!this.#cameras.includes(camera))
      throw refuse(`there is no camera "${camera}". This cell has: ${this.#cameras.join(", ")}.`);
    const run = async () => {
      const sights = (await this.#walker.look(turns, camera)).map((sight) => ({ ...sight, tags: [] }));
      this.picture = sights[0]?.view.color;
      return { result: { ...this.#walker.stance(), sights }, seconds: seconds.picture * turns.length };
    };
    return { kind: "query", run };
  }

  #move(go: () => Promise<boolean | undefined>): CallPlan {
    const run = async () => {
      const from = this.#walker.stance();
      const collided = await go();
      const to = this.#walker.stance();
      const travelled = distance(from.position, to.position);
      const result = collided === undefined ? to : { ...to, travelled, collided };
      return { result, seconds: seconds.move + seconds.metre * travelled };
    };
    return { kind: "motion", run };
  }
}
