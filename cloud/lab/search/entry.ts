import { problemsAside } from "@cellwright/host/program-checks";
import { type Failure, toFailure } from "@cellwright/protocol/errors";
import { refuseProblems } from "@cellwright/protocol/graph/plan";
import { resolveParams } from "@cellwright/protocol/programs/declaration";
import { type Program, packProgram } from "@cellwright/protocol/programs/program";
import type { Episode } from "../../episodes/tables.ts";
import { labAside } from "../aside.ts";
import { toldOf } from "../reports/report.ts";
import { type History, requireCandidate } from "./history.ts";
import type { Variant } from "./optimizer.ts";
import type { Entrant, TurnFailure } from "./spec.ts";
import type { CandidateRow } from "./tables.ts";

type Checked = { entrant: Entrant; packed: Program } | { failure: TurnFailure };

const unsound = (message: string): TurnFailure => ({ cause: "unsound", message });

/**
 * Whether a proposed program may run. All that is taken from it is a program and its parameters: the task, its
 * judge and its scenes come from the search's spec, whatever files it holds.
 */
export async function checkEntry(
  history: History,
  parent: { id: number } & Variant,
  proposed: Variant,
): Promise<Checked> {
  try {
    const packed = packProgram(proposed.files);
    const { kind } = packProgram(parent.files);
    if (packed.kind !== kind)
      return { failure: unsound(`It must stay a ${kind} program, and it is a ${packed.kind} one.`) };
    refuseProblems(await problemsAside(packed));
    const variant = { files: packed.files, params: resolveParams(packed.declaration, proposed.params) };
    const identity = await labAside("identityOf", variant);
    const edit = await labAside("classifyEdit", parent, variant);
    const program = { hash: packed.hash, name: history.spec.baseline.name, params: variant.params };
    const entrant = { program, identity, edit };
    const message = whyRepeat(history, requireCandidate(history, parent.id), entrant);
    return message ? { failure: { cause: "repeat", message, edit } } : { entrant, packed };
  } catch (error) {
    const { code, message } = toFailure(error);
    if (code === "internal") throw error;
    return { failure: unsound(message) };
  }
}

/** The same edit of another parent is a new program, and is how gains are combined. */
function whyRepeat({ candidates }: History, parent: CandidateRow, { identity, edit }: Entrant) {
  if (identity === parent.identity) return "It changes nothing in its parent but names, comments or layout.";
  const same = candidates.find((each) => each.identity === identity);
  if (same) return `It is the same program as candidate ${same.id}.`;
  const twin = candidates.find(
    (each) => each.parent === parent.id && each.edit?.fingerprint === edit.fingerprint,
  );
  return twin && `Candidate ${twin.id} made the same edit to the same parent.`;
}

/** Whether the task was done is ignored, and so are a failed check, giving up, a refused move and running out of time. */
export function smokeFailure(
  refusal: Failure | null,
  episodes: Pick<Episode, "reason">[],
): TurnFailure | undefined {
  if (refusal) return unsound(toldOf(refusal).message);
  const crash = episodes.find(
    ({ reason }) => reason?.code === "program_crashed" || reason?.code === "program_limit",
  );
  return crash?.reason ? unsound(`It crashed in its smoke run. ${crash.reason.message}`) : undefined;
}
