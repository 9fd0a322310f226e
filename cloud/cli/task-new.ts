import { existsSync } from "node:fs";
import { mkdir, open, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { report } from "@cellwright/host/command";
import { CellwrightError, toFailure } from "@cellwright/protocol/errors";
import { nameSchema, parse } from "@cellwright/protocol/parse";
import { maxPhotos, taskSchema } from "@cellwright/protocol/tasks/task";
import { toYaml } from "@cellwright/protocol/yaml";
import { ask } from "./ask.ts";
import { readPhoto } from "./task-files.ts";

interface NewTaskOptions {
  goal?: string;
  reset?: string;
  photo?: string[];
  timeLimit: number;
  dir: string;
}

/** Writes the task and its photos, or nothing. It needs no cloud. */
export async function newTask(name: string, options: NewTaskOptions): Promise<void> {
  const { dir, timeLimit } = options;
  const path = join(dir, `${parse(nameSchema, name, "The task's name")}.yaml`);
  // Before any question, so that nobody types a goal in vain.
  if (existsSync(path)) throw taken(path);
  if (options.photo && options.photo.length > maxPhotos) {
    throw new CellwrightError("too_large", `A task has at most ${maxPhotos} photos.`);
  }
  const given = await Promise.all((options.photo ?? []).map((photo) => readPhoto(photo)));
  const goal = await required(options.goal, "--goal", "What is the goal");
  const reset = await required(options.reset, "--reset", "How does a person reset the scene");
  const wasAsked = options.goal === undefined || options.reset === undefined;
  const pictures = wasAsked && given.length === 0 ? await askForPhotos() : given;

  const photos = new Map(pictures.map((bytes, index) => [`${name}-${index + 1}.jpg`, bytes]));
  const task = { version: 1, name, goal, reset, photos: [...photos.keys()], timeLimit, judge: "operator" };
  parse(taskSchema, task, "The task");
  const copies = [...photos].map(([file, bytes]) => [join(dir, file), bytes] as const);
  await createAll(dir, [...copies, [path, toYaml(task)]]);

  const written = copies.map(([file]) => file);
  const next = `cellwright deploy PROGRAM --task ${isAbsolute(path) || path.startsWith(".") ? "" : "./"}${path} --episodes 10`;
  report({ path, photos: written }, `Wrote ${[path, ...written].join(", ")}. Next:\n  ${next}`);
}

async function required(given: string | undefined, option: string, question: string): Promise<string> {
  const text = (given ?? (process.stdin.isTTY ? await ask(question) : "")).trim();
  if (text) return text;
  throw new CellwrightError("invalid_input", `A task needs ${option}. ${question}?`);
}

/** A photo that cannot be used is asked for again, so that the answers before it are not lost. */
async function askForPhotos(): Promise<Buffer[]> {
  const pictures: Buffer[] = [];
  while (pictures.length < maxPhotos) {
    const answer = (await ask("A photo of a well-set scene (Enter for no more)")).trim();
    if (!answer) break;
    // No shell reads the answer, and a terminal quotes the path of a file that is dropped on it.
    const path = answer.replace(/^(['"])(.*)\1$/, "$2").replace(/^~(?=\/)/, () => homedir());
    await readPhoto(path).then(
      (bytes) => pictures.push(bytes),
      (error) => console.error(toFailure(error).message),
    );
  }
  return pictures;
}

const taken = (path: string) =>
  new CellwrightError("conflict", `${path} already exists. Choose another name, or move it away.`);

async function createAll(
  dir: string,
  files: (readonly [path: string, data: string | Buffer])[],
): Promise<void> {
  const created: string[] = [];
  try {
    await mkdir(dir, { recursive: true });
    for (const [path, data] of files) {
      const file = await open(path, "wx").catch((error) => {
        throw error.code === "EEXIST" ? taken(path) : error;
      });
      created.push(path);
      await file.writeFile(data).finally(() => file.close());
    }
  } catch (error) {
    await Promise.all(created.map((path) => rm(path)));
    if (error instanceof CellwrightError) throw error;
    throw new CellwrightError("invalid_input", `Cannot write in ${dir}: ${toFailure(error).message}`);
  }
}
