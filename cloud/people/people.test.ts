import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connect } from "../api/client.ts";
import { codeOf, disposableCloud, failure } from "../fixtures/disposable-cloud.ts";
import { setTime } from "../jobs/fixtures/steps.ts";

const password = "correct horse battery";
const inviteIn = (link) => new URLSearchParams(new URL(link).hash.slice(1)).get("invite");

async function post({ cloud: { url } }, path, body, headers = {}) {
  const response = await fetch(`${url}/${path}`, { method: "POST", body: JSON.stringify(body), headers });
  const cookie = response.headers.get("set-cookie")?.split(";")[0];
  return { status: response.status, body: await response.json(), cookie, ...connect({ url, cookie }) };
}

async function welcome(site, name, role) {
  const { link } = await site.api.people.add.mutate({ name, role });
  return { invite: inviteIn(link), ...(await post(site, "password", { invite: inviteIn(link), password })) };
}

/** Opens the live stream. `ended` resolves when the cloud cuts it. */
async function watch({ cloud }, headers) {
  const reader = (await fetch(`${cloud.url}/trpc/live`, { headers })).body.getReader();
  let text = "";
  while (!text.includes('"all"')) text += Buffer.from((await reader.read()).value);
  const drain = async () => (await reader.read()).done || drain();
  return { ended: drain().catch(() => true) };
}

test("a person sets a password from a link that works once, and signs in and out", async () => {
  const site = await disposableCloud();
  const added = await site.api.people.add.mutate({ name: "ada", role: "operator", onSite: true });
  expect(added.state).toBe("invited");
  const invite = inviteIn(added.link);
  expect((await post(site, "session", { name: "ada", password })).status).toBe(401);
  expect((await post(site, "password", { invite, password: "short" })).body.message).toContain("at least 12");
  const both = await Promise.all([1, 2].map(() => post(site, "password", { invite, password })));
  expect(both.map(({ status }) => status).sort()).toEqual([200, 401]);

  await site.restart();
  const wrong = await post(site, "session", { name: "ada", password: `${password}!` });
  expect(wrong.status).toBe(401);
  expect((await post(site, "session", { name: "nobody", password })).body).toEqual(wrong.body);
  const ada = await post(site, "session", { name: "Ada ", password });
  const me = { name: "ada", actor: "person:ada", role: "operator", onSite: true, token: null };
  expect([ada.body, await ada.api.me.query()]).toEqual([me, me]);

  const { ended } = await watch(site, { cookie: ada.cookie });
  await fetch(`${site.cloud.url}/session`, { method: "DELETE", headers: { cookie: ada.cookie } });
  await ended;
  expect(await codeOf(ada.api.me.query())).toBe("unauthorized");
});

test("changing a password needs the present one, and ends other sessions", async () => {
  const site = await disposableCloud();
  const ada = await welcome(site, "ada", "viewer");
  const change = (current) => post(site, "password", { name: "ada", current, password: "a much better one" });
  expect((await change("a guess")).status).toBe(401);
  expect((await (await change(password)).api.me.query()).name).toBe("ada");
  expect(await codeOf(ada.api.me.query())).toBe("unauthorized");
  expect((await post(site, "session", { name: "ada", password })).status).toBe(401);
});

test("a reset ends the password, sessions, tokens and any earlier link", async () => {
  const site = await disposableCloud();
  const ada = await welcome(site, "ada", "engineer");
  const { token } = await ada.api.tokens.create.mutate({ name: "ci" });
  const earlier = await site.api.people.reset.mutate({ name: "ada" });
  const { link } = await site.api.people.reset.mutate({ name: "ada" });
  expect(await codeOf(ada.api.me.query())).toBe("unauthorized");
  expect(await codeOf(connect({ url: site.cloud.url, token }).api.me.query())).toBe("unauthorized");
  expect((await post(site, "session", { name: "ada", password })).status).toBe(401);
  expect((await post(site, "password", { invite: inviteIn(earlier.link), password })).status).toBe(401);
  expect((await post(site, "password", { invite: inviteIn(link), password })).status).toBe(200);
});

test("disabling cuts off sessions, tokens and streams, and enabling gives back only the password", async () => {
  const site = await disposableCloud();
  const ada = await welcome(site, "ada", "engineer");
  const { token } = await ada.api.tokens.create.mutate({ name: "ci" });
  const streams = [
    await watch(site, { cookie: ada.cookie }),
    await watch(site, { authorization: `Bearer ${token}` }),
  ];
  await watch(site, { authorization: `Bearer ${site.cloud.token}` });
  await site.api.people.disable.mutate({ name: "ada" });
  await Promise.all(streams.map(({ ended }) => ended));
  expect((await post(site, "session", { name: "ada", password })).body.message).toContain("disabled");

  await site.api.people.enable.mutate({ name: "ada" });
  expect(await codeOf(ada.api.me.query())).toBe("unauthorized");
  expect(await codeOf(connect({ url: site.cloud.url, token }).api.me.query())).toBe("unauthorized");
  expect((await post(site, "session", { name: "ada", password })).status).toBe(200);
});

test("the last admin cannot be demoted, disabled or reset, except by the owner", async () => {
  const site = await disposableCloud();
  const { people } = (await welcome(site, "ada", "admin")).api;
  await people.add.mutate({ name: "not-yet-here", role: "admin" });
  for (const act of [people.set, people.disable, people.reset]) {
    expect((await failure(act.mutate({ name: "ada", role: "viewer" }))).message).toContain("last admin");
  }
  expect(await codeOf(people.disable.mutate({ name: "owner" }))).toBe("invalid_input");
  expect(await codeOf(people.add.mutate({ name: "owner", role: "viewer" }))).toBe("conflict");

  const bob = (await welcome(site, "bob", "admin")).api.people;
  const demotions = [people.set.mutate({ name: "ada", role: "viewer" }), bob.disable.mutate({ name: "bob" })];
  expect((await Promise.all(demotions.map(codeOf))).sort()).toEqual(["conflict", undefined]);
  for (const name of ["ada", "bob"]) await site.api.people.disable.mutate({ name });
});

test("guessing is limited for a minute, which does not keep the owner out", async () => {
  const site = await disposableCloud();
  await welcome(site, "ada", "viewer");
  const guess = (_, n) =>
    post(site, "password", { invite: `${n}`, password }, { "x-forwarded-for": `10.0.0.${n}` });
  const statuses = (await Promise.all(Array.from({ length: 12 }, guess))).map(({ status }) => status);
  expect(statuses.sort()).toEqual([...Array(10).fill(401), 429, 429]);
  expect((await post(site, "session", { name: "ada", password })).body.code).toBe("rate_limited");
  expect((await post(site, "session", { token: site.cloud.token })).status).toBe(200);
  await site.skip(61);
  expect((await post(site, "session", { name: "ada", password })).status).toBe(200);
});

test("a token has at most its person's role, names itself in acts, and can be revoked", async () => {
  const site = await disposableCloud();
  const { tokens } = (await site.as("engineer", { name: "ada" })).api;
  expect(await codeOf(tokens.create.mutate({ name: "up", role: "admin" }))).toBe("forbidden");
  const { token } = await tokens.create.mutate({ name: "ci", days: 1 });
  expect(await codeOf(tokens.create.mutate({ name: "ci" }))).toBe("conflict");
  expect((await post(site, "session", { token })).status).toBe(401);

  const ci = connect({ url: site.cloud.url, token }).api;
  await site.api.people.set.mutate({ name: "ada", role: "operator" });
  const me = await ci.me.query();
  expect(me).toMatchObject({ actor: "person:ada/ci", role: "operator" });
  expect((await ci.tokens.create.mutate({ name: "child" })).expiresAt).toBe(me.token.expiresAt);
  expect(site.records("token.created").map(({ actor }) => actor)).toEqual(["person:ada", "person:ada/ci"]);

  const bob = (await site.as("engineer", { name: "bob" })).api;
  expect(await bob.tokens.list.query()).toEqual([]);
  expect(await codeOf(bob.tokens.list.query({ all: true }))).toBe("forbidden");
  expect(await codeOf(bob.tokens.revoke.mutate({ name: "ci", person: "ada" }))).toBe("forbidden");
  await site.api.tokens.revoke.mutate({ name: "ci", person: "ada" });
  expect(await codeOf(ci.me.query())).toBe("unauthorized");
  expect(await tokens.list.query()).toMatchObject([{ name: "child" }]);
});

test("a token that expires says so, and its stream ends", async () => {
  const site = await disposableCloud();
  const { token } = await site.api.tokens.create.mutate({ name: "brief", days: 1 });
  const { ended } = await watch(site, { authorization: `Bearer ${token}` });
  await setTime(site, Date.now() + 86_400_000);
  await ended;
  expect((await failure(connect({ url: site.cloud.url, token }).api.me.query())).message).toContain(
    "expired",
  );
});

test("every act is in the ledger, and no secret is in the database or the log", async () => {
  const site = await disposableCloud();
  const ada = await welcome(site, "ada", "viewer");
  const { token } = await ada.api.tokens.create.mutate({ name: "ci" });
  await ada.api.tokens.revoke.mutate({ name: "ci" });
  await site.api.people.set.mutate({ name: "ada", onSite: true });
  await site.api.people.disable.mutate({ name: "ada" });
  await site.api.people.enable.mutate({ name: "ada" });
  const again = await post(site, "session", { name: "ada", password });
  await site.api.people.reset.mutate({ name: "ada" });

  const acts = [...site.cloud.core.ledger.read()].map(({ record }) => `${record.actor} ${record.kind}`);
  expect(acts.filter((act) => act.startsWith("person:"))).toEqual([
    "person:owner person.added",
    "person:ada person.password_set",
    "person:ada person.signed_in",
    "person:ada token.created",
    "person:ada token.revoked",
    "person:owner person.changed",
    "person:owner person.disabled",
    "person:owner person.enabled",
    "person:ada person.signed_in",
    "person:owner person.reset",
  ]);
  const files = readdirSync(site.data).filter((name) => name.startsWith("cloud.db"));
  const stored =
    files.map((name) => readFileSync(join(site.data, name), "latin1")) + JSON.stringify(site.logged);
  for (const secret of [password, token, ada.invite, ada.cookie.split("=")[1], again.cookie.split("=")[1]]) {
    expect(stored.includes(secret), secret).toBe(false);
  }
});
