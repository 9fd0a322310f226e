// A score is modelled as its scene's ease, plus its program's gain, plus noise; and a program's gain as its parent's,
// plus the usual effect of an edit, plus this edit's own. So every episode on a scene helps to judge every other,
// and a candidate with few episodes is believed to be much like its parent, which offsets the winner's curse.
import { CellwrightError } from "@cellwright/protocol/errors";
import { Cholesky } from "./cholesky.ts";
import { differencesOf, meanOf } from "./scores.ts";
import { type Spreads, spreadsOf } from "./spreads.ts";

/** A program in a race. They are listed by number, the baseline first and each parent before its children. */
export interface Scored {
  parent: number | null;
  /** From 0 to 1, on the first so many search scenes. */
  scores: readonly number[];
}

interface Gain {
  /** The best estimate of the true gain over the baseline, and its standard error. Rank by this. */
  gain: number;
  error: number;
  /** The plain mean difference from the baseline on the scenes that both have met. The highest is mostly luck. */
  observed: number;
}

/** Each program's gain over the baseline, by its number. It guides a search and proves nothing. */
export function gainsOf(programs: readonly Scored[]): Gain[] {
  const { gains, system } = fit(programs);
  return programs.map(({ scores }, id) => ({
    gain: gains[id] as number,
    error: id === 0 ? 0 : Math.sqrt(system.inverseAt(id)),
    observed: meanOf(differencesOf(programs[0]?.scores ?? [], scores)),
  }));
}

/** The posterior of the model. The baseline's gain is 0, so unknown 0 stands for the usual effect of an edit. */
export function fit(programs: readonly Scored[]): { gains: number[]; spreads: Spreads; system: Cholesky } {
  const size = programs.length;
  const spreads = spreadsOf(programs.map(({ scores }) => scores));
  const { means, overlap } = scenesOf(programs);
  const precision = new Float64Array(size * size);
  const add = (row: number, column: number, value: number) => {
    precision[row * size + column] = (precision[row * size + column] as number) + value;
  };
  const edit = 1 / spreads.effect;
  // The usual effect is taken to be within about half of the edits' spread of nothing.
  add(0, 0, 4 * edit);
  const evidence = programs.map(({ parent: given, scores }, id) => {
    if (id === 0) return 0;
    const parent = given ?? 0;
    if (!(parent >= 0 && parent < id)) {
      throw new CellwrightError(
        "invalid_input",
        `Candidate ${id} does not come after its parent, ${parent}.`,
      );
    }
    add(id, id, edit + scores.length / spreads.noise);
    add(0, 0, edit);
    add(id, 0, -edit);
    if (parent > 0) {
      add(parent, parent, edit);
      add(id, parent, -edit);
      add(parent, 0, edit);
    }
    for (let other = 1; other <= id; other++) {
      const shared = Math.min(scores.length, (programs[other] as Scored).scores.length);
      add(id, other, -(overlap[shared] as number) / spreads.noise);
    }
    return scores.reduce((sum, score, scene) => sum + score - (means[scene] as number), 0) / spreads.noise;
  });
  const system = new Cholesky(precision, size);
  const gains = system.solve(evidence).map((gain, id) => (id === 0 ? 0 : Math.max(-1, Math.min(1, gain))));
  return { gains, spreads, system };
}

/** Each scene's mean score, and for the first so many scenes, the sum of one over the programs that met each. */
function scenesOf(programs: readonly Scored[]) {
  const scenes = Math.max(0, ...programs.map(({ scores }) => scores.length));
  const [means, counts] = [new Array<number>(scenes).fill(0), new Array<number>(scenes).fill(0)];
  for (const { scores } of programs) {
    for (let scene = 0; scene < scores.length; scene++) {
      means[scene] = (means[scene] as number) + (scores[scene] as number);
      counts[scene] = (counts[scene] as number) + 1;
    }
  }
  const overlap = [0];
  counts.forEach((count, scene) => {
    means[scene] = (means[scene] as number) / count;
    overlap.push((overlap[scene] as number) + 1 / count);
  });
  return { means, overlap };
}
