import type { CheckLimit, Context } from "../kit/context.ts";
import type { ProgramInput, ProgramRequest } from "./messages.ts";

export interface HostChannel {
  tell(request: ProgramRequest): void;
  ask(request: ProgramRequest): Promise<unknown>;
}

const label = (name: unknown) => String(name).slice(0, 200);

interface Steps {
  /** The number of a new step. */
  next(): number;
  /** The step that holds whatever is in no `ctx.step`. */
  outermost(): number | null;
}

function ownSteps(): Steps {
  let count = 0;
  return { next: () => ++count, outermost: () => null };
}

/** The `ctx` of one controller, or of one node. It only forwards: every decision is the host's. */
export function createContext(input: ProgramInput, host: HostChannel, steps = ownSteps()): Context {
  const open: number[] = [];
  const innermost = () => open.at(-1) ?? steps.outermost();

  return {
    ...input,
    // A program says by its context's type which kind of cell it is written for.
    cell: input.cell as Context["cell"],
    call: (tool: string, args?: unknown) =>
      host.ask({ type: "call", tool: label(tool), args: args ?? {}, step: innermost() }) as never,
    model: (request) =>
      host.ask({ type: "gateway", ask: { type: "model", request }, step: innermost() }) as never,
    remote: (name, inputs) =>
      host.ask({ type: "gateway", ask: { type: "remote", name, inputs }, step: innermost() }) as never,

    async step(name, body) {
      const parent = innermost();
      const step = steps.next();
      host.tell({ type: "step.started", step, name: label(name), parent });
      open.push(step);
      let ok = false;
      try {
        const result = await body();
        ok = true;
        return result;
      } finally {
        open.splice(open.indexOf(step), 1);
        host.tell({ type: "step.ended", step, ok });
      }
    },

    async check(name, measured, limit) {
      if (typeof measured !== "number") throw new TypeError(`ctx.check("${name}") measures a number.`);
      await host.ask({ type: "check", name: label(name), measured, ...boundsOf(limit), step: innermost() });
    },

    log: (message) => host.tell({ type: "log", message: String(message).slice(0, 2000) }),
  };
}

function boundsOf(limit: CheckLimit): { min?: number; max?: number } {
  const { min, max } = typeof limit === "number" ? { min: undefined, max: limit } : (limit ?? {});
  const given = [min, max].filter((bound) => bound !== undefined);
  if (given.length > 0 && given.every(Number.isFinite)) return { min, max };
  throw new TypeError("The limit of ctx.check is a finite number, or { min, max } with at least one.");
}
