import { text } from "node:stream/consumers";
import { serveHttp } from "@cellwright/host/fixtures/http-server";
import { expect, onTestFinished, test } from "vitest";
import { failure, until } from "../fixtures/disposable-cloud.ts";
import { attendedSite } from "./fixtures/attended-site.ts";
import { escapeForSlack } from "./notices.ts";
import { checkAddress, sign } from "./webhook-post.ts";

/** A receiver on loopback that gives these answers in turn, then 200. A null answer never comes. */
async function receiver(...answers) {
  const requests = [];
  const { url, close } = await serveHttp(async (request, response) => {
    requests.push({ path: request.url, headers: request.headers, body: await text(request) });
    const answer = answers.length > 0 ? answers.shift() : [200];
    if (answer) response.writeHead(...answer).end();
  });
  onTestFinished(close);
  return { requests, url: `${url}/services/private-path` };
}

async function hooked(...answers) {
  const [attended, { requests, url }] = await Promise.all([attendedSite(), receiver(...answers)]);
  const { secret } = await attended.site.api.prompts.webhooks.add.mutate({ name: "slack", url });
  const listed = (shape) =>
    until(async () => expect(await attended.site.api.prompts.webhooks.list.query()).toMatchObject([shape]));
  return { ...attended, requests, url, secret, listed };
}

test("a signature matches the Standard Webhooks reference libraries' test vector", () => {
  const message = { id: "msg_p5jXN8AQM9LWM0D4loKWxJek", timestamp: 1614265330, body: '{"test": 2432232314}' };
  expect(sign("whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", message)).toBe(
    "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=",
  );
});

test("users' text can neither mention nor link in Slack, and reads the same", () => {
  const escaped = escapeForSlack("<!channel> @here #general <https://a.example|b> www.a.example & so. On");
  expect(escaped).not.toMatch(/[<>]|@here|#general|https:\/\/|a\.example/);
  expect(escaped.replaceAll("\u200b", "")).toBe(
    "&lt;!channel&gt; @here #general &lt;https://a.example|b&gt; www.a.example &amp; so. On",
  );
});

test("an address needs https unless it is on loopback", () => {
  for (const good of ["https://hooks.example/x", "http://localhost:1/x"])
    expect(() => checkAddress(good)).not.toThrow();
  for (const bad of [
    "http://hooks.example",
    "http://127.0.0.1.example",
    "file:///x",
    "hooks",
    "https://a:b@c.example",
  ]) {
    expect(() => checkAddress(bad)).toThrow("A webhook's address");
  }
});

test("a prompt is posted once, signed and linked, and again only when it escalates", async () => {
  const { site, cell, requests, secret, pass, only, listed } = await hooked();
  cell.ask({ kind: "help", handsOn: true, message: "<!everyone> stuck" });
  const { id } = await only({ notices: 1 });
  await listed({ lastTriedAt: expect.any(Number), problem: null, waiting: 0 });
  const [{ headers, body }] = requests;
  const signed = { id: headers["webhook-id"], timestamp: Number(headers["webhook-timestamp"]), body };
  expect(headers["webhook-signature"]).toBe(sign(secret, signed));
  expect(Math.abs(signed.timestamp - Date.now() / 1000)).toBeLessThan(60);
  expect(JSON.parse(body).text).toBe(
    `bench: help the program.\n&lt;!everyone&gt; stuck\n<${site.cloud.url}/inbox/?id=${id}|Open the prompt>`,
  );

  await cell.vanish();
  await site.restart({ rebuild: true });
  await pass(304);
  await until(() => expect(requests).toHaveLength(2));
  expect(requests.map(({ body }) => JSON.parse(body).type)).toEqual(["prompt.notified", "prompt.escalated"]);
});

test("a failed post is retried under the same id, after the delay asked for and across a restart", async () => {
  const { site, cell, requests, url, secret, pass, firstReset, listed } = await hooked([
    429,
    { "retry-after": "60" },
  ]);
  await firstReset();
  await listed({ problem: "The receiver answered 429.", waiting: 1 });
  await cell.vanish();
  await site.restart();
  await pass(20);
  await listed({ waiting: 1 });
  await pass(44);
  await listed({ problem: null, waiting: 0 });
  expect(requests.map(({ headers }) => headers["webhook-id"])).toEqual(
    Array(2).fill(requests[0].headers["webhook-id"]),
  );

  const shown = [
    [...site.cloud.core.ledger.read()],
    site.logged,
    await site.api.prompts.webhooks.list.query(),
  ];
  expect(site.logged).toContainEqual({ level: "warn", message: "Webhook slack: The receiver answered 429." });
  for (const hidden of [secret, new URL(url).pathname]) expect(JSON.stringify(shown)).not.toContain(hidden);
});

test("a receiver that never answers holds nothing up, and a restart does not post to it again", async () => {
  const { site, cell, ada, requests, pass, firstReset, listed } = await hooked(null);
  const { id } = await firstReset();
  await until(() => expect(requests).toHaveLength(1));
  await ada.api.prompts.claim.mutate({ id });
  await cell.vanish();
  await site.restart();
  await pass(60);
  await listed({ waiting: 0 });
  expect(requests).toHaveLength(1);
});

test("a queued notice is dropped once its prompt is answered", async () => {
  const { site, cell, ada, requests, pass, only, listed } = await hooked([503]);
  cell.ask({ kind: "help", handsOn: false });
  await listed({ waiting: 1, problem: "The receiver answered 503." });
  await ada.api.prompts.answer.mutate({ id: (await only({})).id, done: true });
  await pass(8);
  await listed({ waiting: 0 });
  await site.settle();
  expect(requests).toHaveLength(1);
});

test("admins alone manage webhooks, and a redirect is a failure", async () => {
  const { site, requests, url } = await hooked([307, { location: "/elsewhere" }]);
  const { webhooks } = site.api.prompts;
  const name = { name: "slack" };
  expect(await webhooks.test.mutate(name)).toMatchObject({
    delivered: false,
    problem: expect.stringContaining("307"),
  });
  expect(await webhooks.test.mutate(name)).toMatchObject({ delivered: true });
  expect(requests.map(({ path }) => path)).not.toContain("/elsewhere");
  expect(await failure(webhooks.add.mutate({ ...name, url }))).toMatchObject({ code: "conflict" });

  const theirs = (await site.as("engineer")).api.prompts.webhooks;
  const calls = [
    theirs.list.query(),
    theirs.add.mutate({ name: "b", url }),
    theirs.test.mutate(name),
    theirs.remove.mutate(name),
  ];
  expect(await Promise.all(calls.map(failure))).toMatchObject(Array(4).fill({ code: "forbidden" }));
  await webhooks.remove.mutate(name);
  expect(await webhooks.list.query()).toEqual([]);
});
