import { type ChildProcess, fork } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { systemClock as clock } from "@cellwright/host/clock";
import { standardLog } from "@cellwright/host/log";
import { packagePath } from "@cellwright/host/package-path";
import { CellwrightError, type Failure } from "@cellwright/protocol/errors";
import type { CameraStatus, FromCameras, Plan, Question, ToCameras } from "./messages.ts";

const seconds = { toStart: 30, silent: 5, beforeRestart: 1 };
/** Several times what three cameras need, so only a leak reaches it. */
const maxResidentBytes = 1e9;

interface Asked {
  resolve(result: unknown): void;
  reject(error: CellwrightError): void;
}

/** A camera process, started again whenever it dies, freezes or leaks. Emits `up` each time that it is running. */
export class CameraProcess extends EventEmitter<{ up: []; down: [] }> {
  /** Undefined while it is not running. */
  status: { cameras: Record<string, CameraStatus>; residentBytes: number } | undefined;
  /** Why it last ended. */
  failure: Failure = { code: "camera_fault", message: "The camera process is starting." };
  readonly #plan: Plan;
  readonly #asked = new Map<number, Asked>();
  #child: ChildProcess | undefined;
  #timer: NodeJS.Timeout | undefined;
  #lastId = 0;
  #closed = false;

  /** Rejects, leaving nothing running, if the first start fails. */
  static async start(plan: Plan): Promise<CameraProcess> {
    const started = new CameraProcess(plan);
    await new Promise<void>((resolve) => started.once("up", resolve).once("down", resolve));
    if (started.status) return started;
    await started.close();
    throw CellwrightError.from(started.failure);
  }

  private constructor(plan: Plan) {
    super();
    this.#plan = plan;
    this.#spawn();
  }

  get pid(): number | undefined {
    return this.#child?.pid;
  }

  /** `written` is called once the message has left, so that a sender need not outrun the process. */
  send(message: ToCameras, written: () => void = () => {}): void {
    if (this.#child) this.#child.send(message, written);
    else written();
  }

  /** Rejects if the process is not running, or ends first. */
  ask<Answer>(question: Question): Promise<Answer> {
    if (!this.status) return Promise.reject(this.#down());
    const id = ++this.#lastId;
    this.send({ ...question, id });
    return new Promise((resolve, reject) => this.#asked.set(id, { resolve, reject }));
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#timer);
    const child = this.#child;
    // One that has just exited is still here for a moment, and will not say so again.
    if (!child || child.exitCode !== null || child.signalCode !== null) return;
    // Let go of, it leaves the ROS graph by itself; a frozen one is killed.
    const ended = once(child, "exit");
    if (child.connected) child.disconnect();
    await Promise.race([ended, clock.sleep(0.2)]);
    child.kill("SIGKILL");
    await ended;
  }

  #spawn(): void {
    const child = fork(packagePath("dist/cameras.js"), {
      execArgv: [],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    this.#child = child;
    let failure: Failure | undefined;
    const end = (message: string) => {
      failure = { code: "camera_fault", message };
      child.kill("SIGKILL");
    };
    const expectWithin = (limit: number) => {
      clearTimeout(this.#timer);
      if (this.#closed) return;
      // If it was this process that stood still, the extra moment lets it read what is waiting.
      this.#timer = setTimeout(() => {
        this.#timer = setTimeout(() => end(`The camera process was silent for ${limit} s.`), 100);
      }, limit * 1000);
    };
    const ended = (how: unknown) => {
      if (this.#child !== child) return;
      this.#ended(failure ?? { code: "camera_fault", message: `The camera process ended (${how}).` });
    };
    child.on("message", (message: FromCameras) => {
      if (this.#child !== child) return;
      expectWithin(seconds.silent);
      if (message.type === "failed") failure = message.failure;
      else if (message.type === "answer") this.#answered(message);
      else if (message.residentBytes > maxResidentBytes) end("The camera process leaked memory.");
      else {
        const wasUp = this.status !== undefined;
        this.status = message;
        if (!wasUp) this.emit("up");
      }
    });
    // Only a process that could not be started has no `exit`.
    child.on("error", (error) => child.pid === undefined && ended(error.message));
    child.on("exit", (code, signal) => setImmediate(() => ended(signal ?? code)));
    expectWithin(seconds.toStart);
    if (child.pid === undefined) return;
    this.send({ type: "start", plan: this.#plan });
  }

  #answered({ id, result, failure }: FromCameras & { type: "answer" }): void {
    if (failure) this.#asked.get(id)?.reject(CellwrightError.from(failure));
    else this.#asked.get(id)?.resolve(result);
    this.#asked.delete(id);
  }

  #ended(failure: Failure): void {
    if (this.status && !this.#closed) standardLog("warn", `${failure.message} It is being started again.`);
    this.failure = failure;
    this.status = undefined;
    this.#child = undefined;
    for (const { reject } of this.#asked.values()) reject(this.#down());
    this.#asked.clear();
    clearTimeout(this.#timer);
    if (!this.#closed) this.#timer = setTimeout(() => this.#spawn(), seconds.beforeRestart * 1000);
    this.emit("down");
  }

  #down(): CellwrightError {
    return new CellwrightError("camera_fault", this.failure.message);
  }
}
