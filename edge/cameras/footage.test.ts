import { expect, test } from "vitest";
import { film } from "./footage.ts";

const picture = async () => ({ width: 8, height: 8, data: new Uint8Array(192) });

/** The times of the pictures kept from an episode of 2.6 s. */
async function timesFilmed(isSparse) {
  const events = [];
  const lease = { elapsed: 2.6, record: (event) => events.push(event) };
  const ages = [...Array.from({ length: 11 }, (_, index) => 2.6 - index / 4), 0];
  const cameras = { history: () => ages.map((secondsAgo) => ({ secondsAgo, picture })) };
  await film(lease, { cameras, names: ["wrist"], keep: async () => "blob", actor: "cell:a", isSparse })();
  return events.flatMap(({ data }) => data.frames.map(({ t }) => t));
}

test("footage has every picture that the camera remembers", async () => {
  expect(await timesFilmed(false)).toHaveLength(12);
});

test("sparse footage has a picture a second, and still shows the end", async () => {
  expect(await timesFilmed(true)).toEqual([0, 1, 2, 2.6]);
});

test("a camera that fails keeps the pictures from before", async () => {
  const events = [];
  const lease = { elapsed: 2, record: (event) => events.push(event) };
  const history = () => [
    { secondsAgo: 2, picture },
    { secondsAgo: 1, picture: () => Promise.reject(new Error("unplugged")) },
  ];
  await film(lease, { cameras: { history }, names: ["wrist"], keep: async () => "blob", actor: "cell:a" })();
  expect(events).toMatchObject([
    { kind: "log", data: { message: expect.stringContaining("No more footage from wrist") } },
    { kind: "footage", data: { frames: [{ t: 0 }] } },
  ]);
});
