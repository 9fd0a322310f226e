import { once } from "node:events";
import { get } from "node:http";
import sharp from "sharp";
import { expect, test } from "vitest";
import { startCloud } from "../cloud.ts";
import { disposableCloud, failure, temporaryFolder } from "../fixtures/disposable-cloud.ts";
import { connect } from "./client.ts";

async function status(url, headers) {
  const [response] = await once(get(url, { headers, agent: false }), "response");
  return response.resume().statusCode;
}

const signIn = ({ url }, token, headers) =>
  fetch(`${url}/session`, { method: "POST", body: JSON.stringify({ token }), headers });

test("nothing is answered without the token, which stays the same across restarts", async () => {
  const site = await disposableCloud();
  const { url, token } = site.cloud;
  for (const path of ["trpc/cells.list", `blobs/${"0".repeat(64)}`]) {
    expect(await status(`${url}/${path}`)).toBe(401);
  }
  // A stream carries its refusal as its one event, since browsers hide its status.
  const stream = await (await fetch(`${url}/trpc/live`)).text();
  expect(stream).toContain('"code":"unauthorized"');
  expect(stream).not.toContain('"all"');
  const stranger = connect({ url, token: `${token}x` });
  expect(await failure(stranger.api.cells.add.mutate({ cell: "a" }))).toMatchObject({ code: "unauthorized" });
  await site.restart();
  expect(site.cloud.token).toBe(token);
});

test("the token buys a cookie that scripts cannot read and other origins cannot use", async () => {
  const { cloud } = await disposableCloud();
  expect((await signIn(cloud, "wrong")).status).toBe(401);
  expect((await signIn(cloud, cloud.token, { origin: "http://127.0.0.1:1" })).status).toBe(403);
  const header = (await signIn(cloud, cloud.token)).headers.get("set-cookie");
  expect(header).toMatch(/HttpOnly.*SameSite=Strict/);
  expect(header).not.toContain(cloud.token);

  const list = (headers) =>
    status(`${cloud.url}/trpc/cells.list`, { cookie: header.split(";")[0], ...headers });
  expect(await list({ origin: cloud.url, "sec-fetch-site": "same-origin" })).toBe(200);
  expect(await list({ origin: "http://127.0.0.1:1" })).toBe(403);
  expect(await list({ "sec-fetch-site": "same-site" })).toBe(403);
  expect(await list({ host: "rebound.example", origin: "http://rebound.example" })).toBe(403);
});

test("bad requests are refused with a Cellwright code and their cause", async () => {
  const site = await disposableCloud();
  expect(await failure(site.deploy(0))).toMatchObject({
    code: "invalid_input",
    message: expect.stringMatching(/^episodes:/),
  });
  expect(await failure(site.api.cells.hold.mutate({ cell: "nope" }))).toMatchObject({ code: "not_found" });
  const program = { name: "big", files: { "main.ts": " ".repeat(6 * 2 ** 20) } };
  expect(await failure(site.deploy(1, { program }))).toMatchObject({ code: "too_large" });
  expect((await site.api.deployments.list.query()).items).toEqual([]);
});

test("only a PNG or JPEG is served as an image", async () => {
  const { cloud } = await disposableCloud();
  const typeOf = async (bytes) => {
    const headers = { authorization: `Bearer ${cloud.token}` };
    const response = await fetch(`${cloud.url}/blobs/${await cloud.core.blobs.put(bytes)}`, { headers });
    expect(response.headers.get("x-content-type-options")).toBe("nosniff");
    expect(response.headers.get("cache-control")).toContain("immutable");
    return response.headers.get("content-type");
  };
  expect(await typeOf(Buffer.from("89504e470d0a1a0a00", "hex"))).toBe("image/png");
  expect(await typeOf(Buffer.from("ffd8ffe0", "hex"))).toBe("image/jpeg");
  expect(await typeOf("<script>alert(1)</script>")).toBe("application/octet-stream");
});

test("a thumbnail is a JPEG of a listed width, never enlarged, and made only from a PNG or JPEG", async () => {
  const { cloud } = await disposableCloud();
  const get = async (bytes, width) =>
    fetch(`${cloud.url}/blobs/${await cloud.core.blobs.put(bytes)}?width=${width}`, {
      headers: { authorization: `Bearer ${cloud.token}` },
    });
  const frame = await sharp({ create: { width: 400, height: 300, channels: 3, background: "red" } })
    .png()
    .toBuffer();
  const shape = async (width) => sharp(await (await get(frame, width)).arrayBuffer()).metadata();
  expect(await shape(320)).toMatchObject({ format: "jpeg", width: 320, height: 240 });
  expect(await shape(640)).toMatchObject({ format: "jpeg", width: 400 });
  expect((await (await get(frame, 321)).json()).message).toContain("160, 320, 640");
  expect((await get('<svg width="9" height="9"/>', 320)).status).toBe(400);
  expect((await get(frame.subarray(0, 60), 320)).status).toBe(400);
});

test("pages follow one another without gaps or repeats", async () => {
  const site = await disposableCloud();
  await site.addCell("a");
  const { id } = await site.ended(await site.deploy(5));
  const pages = [];
  for (let cursor: number | null | undefined; cursor !== null; ) {
    const page = await site.api.episodes.list.query({ deployment: id, limit: 2, cursor });
    pages.push(page.items.map(({ slot }) => slot));
    cursor = page.nextCursor;
  }
  expect(pages).toEqual([[4, 3], [2, 1], [0]]);
});

test("the live stream begins with everything, names what changes, and lets go when closed", async () => {
  const site = await disposableCloud();
  const { url, token, core } = site.cloud;
  const response = await fetch(`${url}/trpc/live`, { headers: { authorization: `Bearer ${token}` } });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  const readUntil = async (wanted) => {
    while (!text.includes(wanted))
      text += (await reader.read()).value ?? expect.fail(`The stream ended after: ${text}`);
  };
  await readUntil('"all":true');
  const { id } = await site.deploy(1);
  await readUntil(`"deployments":["${id}"]`);
  expect(core.changes.listenerCount("episodes")).toBe(1);
  await reader.cancel();
  await expect.poll(() => core.changes.listenerCount("episodes")).toBe(0);
});

test.each(["port", "mqttPort"])(
  "a %s in use is named, and the failed start leaves its folder free",
  async (name) => {
    const { cloud } = await disposableCloud();
    const taken = { port: Number(new URL(cloud.url).port), mqttPort: cloud.link.port }[name];
    const options = { data: temporaryFolder(), port: 0, mqttPort: 0 };
    await expect(startCloud({ ...options, [name]: taken })).rejects.toMatchObject({ code: "port_in_use" });
    await (await startCloud(options)).close();
  },
);
