import { existsSync } from "node:fs";
import { cp, mkdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { claimFolder, homeFolder } from "@cellwright/host/data-folder";
import { readText, writeDurably } from "@cellwright/host/files";
import { formatVersion, parseJson } from "@cellwright/protocol/parse";
import { newId } from "@cellwright/protocol/record/ids";
import pLimit from "p-limit";
import { z } from "zod";

const notesSchema = z.object({
  version: formatVersion(1),
  token: z.string().optional(),
  /** The ACP session, and the last running cost that it reported. */
  session: z.object({ id: z.string(), cost: z.number() }).optional(),
  /** Names this folder's spending to the cloud, which adds up the accounts of an assignment. */
  account: z.string().default(newId),
  usd: z.number().default(0),
  inputTokens: z.number().default(0),
  outputTokens: z.number().default(0),
});
export type Notes = z.infer<typeof notesSchema>;

const folderOf = (assignment: string) => join(homeFolder(), "agents", assignment);
const notesOf = (assignment: string) => join(folderOf(assignment), "runner.json");

/** Whether a runner on this machine has worked on the assignment. */
export const hasNotebook = (assignment: string) => existsSync(notesOf(assignment));

/** What outlives a crash: the agent's two folders, and beside them, out of its sight, the runner's notes. */
export class Notebook {
  readonly workspace: string;
  readonly home: string;
  readonly notes: Notes;
  readonly close: () => void;
  readonly #path: string;
  readonly #inTurn = pLimit(1);

  private constructor(assignment: string, notes: Notes, unlock: () => void) {
    this.workspace = join(folderOf(assignment), "workspace");
    this.home = join(folderOf(assignment), "home");
    this.notes = notes;
    this.close = unlock;
    this.#path = notesOf(assignment);
  }

  /** Throws `data_in_use` while another runner has it. */
  static async open(assignment: string): Promise<Notebook> {
    const unlock = await claimFolder(folderOf(assignment), 0);
    try {
      const text = hasNotebook(assignment) ? await readText(notesOf(assignment)) : '{"version":1}';
      return new Notebook(assignment, parseJson(notesSchema, text, notesOf(assignment)), unlock);
    } catch (error) {
      unlock();
      throw error;
    }
  }

  /** Resolves once the notes as they now are have reached the disk. */
  save(): Promise<void> {
    return this.#inTurn(() => writeDurably(this.#path, JSON.stringify(this.notes)));
  }

  /** A new home starts as a copy of `template`, or empty. */
  async makeHome(template: string | undefined): Promise<void> {
    if (existsSync(this.home)) return;
    const draft = `${this.home}.tmp`;
    await mkdir(draft, { recursive: true, mode: 0o700 });
    if (template) await cp(template, draft, { recursive: true, verbatimSymlinks: true });
    await rename(draft, this.home);
  }

  /** An agent's home can be large, and may hold a copy of its sign-in. */
  removeHome(): Promise<void> {
    return rm(this.home, { recursive: true, force: true });
  }
}
