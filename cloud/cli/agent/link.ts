import type { Clock } from "@cellwright/protocol/clock";
import { type Failure, toFailure } from "@cellwright/protocol/errors";
import { type Connection, explain } from "../../api/client.ts";
import type { Voice } from "../../lab/assignments/acts.ts";
import { type AgentClient, connectAgent } from "../../lab/assignments/client.ts";
import { heartbeatSeconds } from "../../lab/assignments/wire.ts";
import type { Notes } from "./notebook.ts";

type Standing = Awaited<ReturnType<AgentClient["heartbeat"]["mutate"]>>;

/** Fifty of the longest messages stay under the cloud's limit on a request. */
const limits = { characters: 16_000, batch: 50, queued: 10_000 };
/** As long as the cloud itself waits for a silent agent. */
const patienceSeconds = 10;
const passing: Failure["code"][] = ["offline", "rate_limited", "internal"];

/** A runner's tie to one assignment: it beats, learns how the assignment stands, and delivers the record. */
export class Link {
  readonly agent: AgentClient;
  readonly connection: Connection;
  /** Why the token no longer works, as when someone else has claimed the assignment. */
  lost: string | undefined;
  readonly #clock: Clock;
  readonly #notes: Notes;
  readonly #secrets: string[];
  readonly #outbox: { voice: Voice; text: string }[] = [];
  #standing: Standing = { closed: false, reason: null, wait: null, over: false, unreadNotes: 0 };
  #heardAt: number;
  #usdSent = 0;
  #sending: Promise<void> = Promise.resolve();
  #beating: Promise<unknown> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;

  /** `secrets` are blanked in all that is recorded. */
  constructor(connection: Connection, notes: Notes, options: { clock: Clock; secrets: string[] }) {
    this.agent = connectAgent(connection);
    this.connection = connection;
    this.#notes = notes;
    this.#clock = options.clock;
    this.#secrets = [connection.token, ...options.secrets];
    this.#heardAt = this.#clock.now();
    this.#timer = setInterval(() => {
      this.#beating = this.#beat();
      this.flush();
    }, heartbeatSeconds * 1000);
  }

  /** With no cloud to count its spending, an agent waits. */
  get standing(): Standing {
    const silent = this.#clock.now() - this.#heardAt > patienceSeconds;
    return silent ? { ...this.#standing, over: false, wait: "The cloud does not answer." } : this.#standing;
  }

  hide(text: string): string {
    return this.#secrets.reduce((rest, secret) => rest.replaceAll(secret, "[secret]"), text);
  }

  say(voice: Voice, said: string): void {
    const text = this.hide(said);
    const wasEmpty = this.#outbox.length === 0;
    for (let at = 0; at < text.length && this.#outbox.length < limits.queued; at += limits.characters) {
      this.#outbox.push({ voice, text: text.slice(at, at + limits.characters) });
    }
    // At once, so that it takes its place among the calls that the cloud records.
    if (wasEmpty) this.flush();
  }

  /** Delivers the record, and then asks how things stand. Resolves with whether the cloud answered. */
  async sync(): Promise<boolean> {
    await this.flush();
    return this.#beat();
  }

  /** Never rejects. What the cloud cannot take yet stays for the next time. */
  flush(): Promise<void> {
    this.#sending = this.#sending.then(() => this.#send()).catch((error) => void this.explain(error));
    return this.#sending;
  }

  /** What a call of `agent` threw, as a failure. */
  explain(error: unknown): Failure {
    const failure = toFailure(explain(error, this.connection.url));
    if (failure.code === "unauthorized") this.lost ??= failure.message;
    return failure;
  }

  /** Stops beating and leaves, which halts the arm and frees the cell. A cloud that does not hear finds out by the silence. */
  async close(): Promise<void> {
    clearInterval(this.#timer);
    await Promise.all([this.flush(), this.#beating]);
    // The token stays, so that a cost which has not arrived can still be sent.
    await this.leave();
  }

  async leave(): Promise<void> {
    await this.agent.leave.mutate({ keepToken: true }, within(30)).catch((error) => this.explain(error));
  }

  async #beat(): Promise<boolean> {
    try {
      this.#standing = await this.agent.heartbeat.mutate(undefined, within(patienceSeconds));
      this.#heardAt = this.#clock.now();
      return true;
    } catch (error) {
      this.explain(error);
      return false;
    }
  }

  async #send(): Promise<void> {
    const { account, usd } = this.#notes;
    if (usd > this.#usdSent)
      await this.agent.spend.mutate({ session: account, usd }, within(patienceSeconds));
    this.#usdSent = usd;
    while (this.#outbox.length > 0) {
      const messages = this.#outbox.slice(0, limits.batch);
      await this.agent.say.mutate({ messages }, within(patienceSeconds)).catch((error) => {
        if (passing.includes(this.explain(error).code)) throw error;
      });
      this.#outbox.splice(0, messages.length);
    }
  }
}

const within = (seconds: number) => ({ signal: AbortSignal.timeout(seconds * 1000) });
