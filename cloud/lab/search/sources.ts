import { keepLatest } from "@cellwright/host/keep-latest";
import type { Program } from "@cellwright/protocol/programs/program";
import type { ProgramRef } from "@cellwright/protocol/record/events";
import type { Core } from "../../core.ts";
import { storedProgram } from "../../programs/stored.ts";
import type { Variant } from "./optimizer.ts";

/** The programs of several searches of a few hundred candidates each. */
const maxKept = 2000;

/** Candidates' source, kept in memory because an optimizer reads it without waiting. */
export class Sources {
  readonly #blobs: Core["blobs"];
  readonly #programs = new Map<string, Program>();

  constructor({ blobs }: Core) {
    this.#blobs = blobs;
  }

  async #program(hash: string): Promise<Program> {
    const program = this.#programs.get(hash) ?? (await storedProgram(this.#blobs, hash));
    keepLatest(this.#programs.set(hash, program), maxKept);
    return program;
  }

  async variant({ hash, params }: ProgramRef): Promise<Variant> {
    return { files: (await this.#program(hash)).files, params };
  }

  /** One after another, since many share their files and differ only in parameters. */
  async variants(holders: { program: ProgramRef }[]): Promise<Variant[]> {
    const variants: Variant[] = [];
    for (const { program } of holders) variants.push(await this.variant(program));
    return variants;
  }
}
