import { toFailure } from "@cellwright/protocol/errors";
import type { Lease } from "../robot/lease.ts";
import { type CamerasWithHistory, lookBack } from "./cameras.ts";
import { encodeJpeg } from "./encode.ts";

/** A picture may come this much early, so that rounding drops none. */
const slackSeconds = 0.05;
/** Drawing every picture would cost a simulated cell about half as much again as the episode itself. */
const sparseSeconds = 1;
/** A simulated cell can cover seconds in this time, and its cameras remember ten. */
const collectMilliseconds = 50;
/** A minute of one camera, which bounds the memory of a long episode. */
const framesPerBlob = 240;

interface FilmParts {
  cameras: CamerasWithHistory;
  names: readonly string[];
  /** Resolves with the hash once the bytes are safe. */
  keep(bytes: Buffer): Promise<string>;
  actor: string;
  isSparse: boolean;
}

/**
 * Films an episode for people, in small pictures from each camera. The returned function adds a last
 * picture and resolves once all are journalled. A camera that fails keeps what it has filmed, and stops no other.
 */
export function film(
  lease: Lease,
  { cameras, names, keep, actor, isSparse }: FilmParts,
): () => Promise<void> {
  const everySeconds = isSparse ? sparseSeconds : lookBack.everySeconds;
  const reels = names.map((camera) => ({
    camera,
    last: -Infinity,
    frames: [] as { t: number; jpeg: Buffer }[],
  }));
  type Reel = (typeof reels)[number];

  async function flush({ camera, frames }: Reel): Promise<void> {
    const taken = frames.splice(0);
    if (taken.length === 0) return;
    const blob = await keep(Buffer.concat(taken.map(({ jpeg }) => jpeg)));
    const data = { camera, blob, frames: taken.map(({ t, jpeg }) => ({ t, bytes: jpeg.length })) };
    lease.record({ kind: "footage", data }, actor);
  }

  async function collect(reel: Reel, isLast: boolean): Promise<void> {
    const now = lease.elapsed;
    for (const { secondsAgo, picture } of cameras.history(reel.camera)) {
      const t = Number((now - secondsAgo).toFixed(3));
      const isDue = isLast && secondsAgo === 0 ? t > reel.last : t >= reel.last + everySeconds - slackSeconds;
      if (t < 0 || !isDue) continue;
      reel.last = t;
      reel.frames.push({ t, jpeg: await encodeJpeg(await picture()) });
    }
    if (reel.frames.length >= framesPerBlob) await flush(reel);
  }

  const working = new Set(reels);
  const giveUp = (reel: Reel) => (error: unknown) => {
    working.delete(reel);
    const message = `No more footage from ${reel.camera}: ${toFailure(error).message}`;
    lease.record({ kind: "log", data: { message } }, actor);
  };
  const collectAll = (isLast: boolean) =>
    Promise.all([...working].map((reel) => collect(reel, isLast).catch(giveUp(reel))));

  let collecting: Promise<unknown> | undefined;
  const timer = setInterval(() => {
    collecting ??= collectAll(false).finally(() => {
      collecting = undefined;
    });
  }, collectMilliseconds);

  return async () => {
    clearInterval(timer);
    await collecting;
    await collectAll(true);
    await Promise.all(reels.map((reel) => flush(reel).catch(giveUp(reel))));
  };
}
