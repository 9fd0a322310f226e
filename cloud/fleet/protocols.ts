import { keepLatest } from "@cellwright/host/keep-latest";
import type { Presence } from "@cellwright/protocol/messages/up";
import { protocolName } from "@cellwright/protocol/messages/versions";
import type { Order, ProgramRef } from "@cellwright/protocol/record/events";
import type { Core } from "../core.ts";
import { storedProgram } from "../programs/stored.ts";
import { newInOrder, newInProgram } from "./first-protocol.ts";
import type { Presences } from "./presences.ts";

/** Far more than running jobs name. */
const keptPrograms = 5000;
const unread = "unread";

/** An order or a job, with any `others` of its programs. */
export type Work = Partial<Order> & { others?: (ProgramRef | null | undefined)[] };

export const isFirstProtocol = (presence: Presence | undefined) =>
  presence !== undefined && !presence.revision;

/** Keeps from each cell the work that its daemon is too old for. While none is, it reads nothing. */
export class Protocols {
  readonly #core: Core;
  readonly #presences: Presences;
  readonly #programs = new Map<string, string | undefined>();

  constructor(core: Core, presences: Presences) {
    this.#core = core;
    this.#presences = presences;
  }

  /** Why the cell cannot take this work, in words that follow "is". */
  outdated(cell: string, work: Work): string | undefined {
    if (!isFirstProtocol(this.#presences.get(cell))) return undefined;
    const programs = [work.program, work.resetProgram, work.judgeProgram, ...(work.others ?? [])];
    const novelty = newInOrder(work) ?? programs.map((each) => each && this.#newIn(each.hash)).find(Boolean);
    if (novelty === unread) return `on protocol ${protocolName(0)}, for which the program is being checked`;
    return novelty
      ? `on protocol ${protocolName(0)}, too old for ${novelty} until it is upgraded`
      : undefined;
  }

  /** A program counts as too new until it has been read, and the cells then count as changed. */
  #newIn(hash: string): string | undefined {
    if (!this.#programs.has(hash)) {
      this.#programs.set(hash, unread);
      keepLatest(this.#programs, keptPrograms);
      this.#core.background("Reading a program", this.#read(hash));
    }
    return this.#programs.get(hash);
  }

  async #read(hash: string): Promise<void> {
    const { blobs, changes } = this.#core;
    try {
      this.#programs.set(hash, newInProgram(await storedProgram(blobs, hash)));
    } catch (error) {
      // A bucket may be away for a while, so it is read again when next it is asked about.
      this.#programs.delete(hash);
      throw error;
    }
    for (const [cell, presence] of this.#presences.online())
      if (isFirstProtocol(presence)) changes.emit("cells", cell);
  }
}
