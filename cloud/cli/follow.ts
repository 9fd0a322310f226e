import { setTimeout } from "node:timers/promises";
import { progress } from "@cellwright/host/command";
import { CellwrightError, toFailure } from "@cellwright/protocol/errors";
import type { Client } from "../api/client.ts";
import { chooseCloud } from "./local-cloud.ts";
import { withCloud } from "./session.ts";

/** Long enough for a restart or an upgrade, without leaving a script hanging on a cloud that is gone. */
const patienceSeconds = 120;
/** A long job is asked about less often, and ends for its follower at most this share late, or a second. */
const lateness = { share: 0.02, mostMs: 1000 };

interface Followed<Job> {
  /** The kind of job, as a sentence would begin. */
  what: string;
  id: string;
  token: string;
  pollMs: number;
  read(client: Client): Promise<Job>;
  isOver(job: Job): boolean;
  describe(job: Job): string;
}

/** Shows a job's progress until it is over, riding out a restart of the cloud. */
export const follow = <Job>(job: Followed<Job>) => poll(job).finally(() => progress(""));

async function poll<Job>({ what, id, token, pollMs, read, isOver, describe }: Followed<Job>): Promise<Job> {
  const began = performance.now();
  let heardAt = began;
  for (;;) {
    try {
      // The local cloud may come back on another port, but only its token says that it is the same cloud.
      const cloud = chooseCloud();
      if (cloud.token !== token) throw new CellwrightError("offline", "Another cloud has started here.");
      const job = await withCloud(read, cloud);
      if (isOver(job)) return job;
      heardAt = performance.now();
      progress(describe(job));
    } catch (error) {
      if (toFailure(error).code !== "offline") throw error;
      if (performance.now() - heardAt > patienceSeconds * 1000) {
        const fate = `${what} ${id} goes on when it is back`;
        throw new CellwrightError("offline", `The cloud has been away for ${patienceSeconds} s. ${fate}.`, {
          id,
        });
      }
      progress("Waiting for the cloud to come back.");
    }
    await setTimeout(
      Math.max(pollMs, Math.min(lateness.share * (performance.now() - began), lateness.mostMs)),
    );
  }
}
