import { expect, test } from "vitest";
import { appRouter } from "../../api/router.ts";
import { codeOf, failure, until } from "../../fixtures/disposable-cloud.ts";
import { failCommits } from "../../fixtures/full-disk.ts";
import { connectAgent } from "./client.ts";
import { office } from "./fixtures/office.ts";
import { agentsSpend } from "./queries.ts";

test("a claim gets the oldest assignment without an agent, and naming one takes it over", async () => {
  const { post, claim, vanished, site } = await office();
  expect((await failure(claim())).message).toContain("cellwright explore");
  const [first, second] = [await post(), await post()];
  const [a, b] = [await claim(), await claim()];
  expect([a.id, b.id]).toEqual([first.id, second.id]);
  expect((await failure(claim())).message).toContain("has an agent");

  const successor = await claim(first.job.slice(0, 8));
  expect(vanished).toEqual([first.id]);
  expect(await codeOf(a.agent.brief.query())).toBe("unauthorized");
  expect(await successor.agent.brief.query()).toMatchObject({ id: first.id, progress: "Half way." });
  await b.agent.leave.mutate();
  expect(await codeOf(b.agent.brief.query())).toBe("unauthorized");
  expect(JSON.stringify([...site.cloud.core.ledger.read()])).not.toContain(a.token);
});

test("an assignment's token is refused by every other procedure and route, and gets only its own frames", async () => {
  const desk = await office();
  const { site, blob } = desk;
  const [{ token, agent }, other] = [await desk.hire(), await desk.hire()];
  await site.addCell("a");
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const ask = (path, method = "GET") =>
    fetch(`${site.cloud.url}/${path}`, { method, headers, ...(method === "POST" && { body: "{}" }) });
  for (const [path, { _def }] of Object.entries(appRouter._def.procedures)) {
    const response = await ask(`trpc/${path}`, _def.type === "mutation" ? "POST" : "GET");
    expect(await response.text(), path).toContain('"code":"unauthorized"');
  }
  for (const path of [`blobs/${blob}`, `blobs/${blob}?width=160`, "mcp?cell=a"]) {
    expect((await ask(path)).status, path).toBe(401);
  }
  for (const path of ["session", "password"]) {
    const body = JSON.stringify({ token, link: token, password: "long enough to pass" });
    const response = await fetch(`${site.cloud.url}/${path}`, { method: "POST", headers, body });
    expect([response.ok, response.headers.get("set-cookie")], path).toEqual([false, null]);
  }
  expect((await ask("agent/cells.list")).status).toBe(404);
  expect(await codeOf(connectAgent(site.cloud).brief.query())).toBe("unauthorized");

  await agent.callTool.mutate({ tool: "look" });
  expect(await codeOf(agent.frame.query({ blob }))).toBeUndefined();
  expect(await codeOf(other.agent.frame.query({ blob }))).toBe("not_found");
  const secret = await site.cloud.core.blobs.put("a task with its scene");
  await agent.callTool.mutate({ tool: "echo", args: { blob: secret } });
  expect(await codeOf(agent.frame.query({ blob: secret }))).toBe("not_found");
});

test("silence ends an agent with a heartbeat in seconds and others in minutes, and either may go on", async () => {
  const desk = await office();
  const [beating, quiet, busy] = [await desk.hire(), await desk.hire(), await desk.hire()];
  await beating.agent.heartbeat.mutate();
  const hangUp = new AbortController();
  const call = failure(busy.agent.callTool.mutate({ tool: "linger" }, { signal: hangUp.signal }));
  await until(() => expect(desk.lingering).toBe(1));
  await desk.skip(11);
  expect(desk.vanished).toEqual([beating.id]);
  await desk.skip(300);
  expect(desk.vanished).toEqual([beating.id, quiet.id]);

  hangUp.abort();
  await call;
  await until(() => expect(desk.lingering).toBe(0));
  await desk.skip(301);
  expect(desk.vanished).toEqual([beating.id, quiet.id, busy.id]);
  expect(await quiet.agent.callTool.mutate({ tool: "echo", args: { a: 1 } })).toMatchObject({
    result: { a: 1 },
  });
  expect((await desk.site.api.assignments.get.query({ id: quiet.id })).state).toBe("claimed");
});

test("a claim or a dismissal that is not committed changes nothing, and the dismissal is tried again", async () => {
  const desk = await office();
  const { assignments } = desk.site.cloud;
  const { id } = await desk.hire();
  let isFull = true;
  failCommits(() => isFull);
  expect(await codeOf(desk.claim(id))).toBe("internal");
  isFull = false;
  await desk.site.settle();
  expect(desk.vanished).toEqual([]);

  isFull = true;
  await assignments.attend(id, { heartbeat: true });
  for (const _ of [1, 2, 3]) await desk.site.skip(4).catch(() => {});
  await desk.skip(0).catch(() => {});
  isFull = false;
  await desk.skip(0);
  expect([assignments.get(id).state, desk.vanished]).toEqual(["open", [id]]);
});

test("notes arrive once, cost only grows, and the record is the same after a rebuild", async () => {
  const desk = await office();
  const { site } = desk;
  const { id, job, token, agent } = await desk.hire();
  await site.api.assignments.note.mutate({ id, text: "Slower." });
  const refused = await agent.callTool.mutate({ tool: "constructor" });
  expect(refused).toMatchObject({
    error: { code: "unknown_tool" },
    notes: [{ from: "person:owner", text: "Slower." }],
  });
  expect(await agent.takeNotes.mutate()).toEqual([]);
  await agent.say.mutate({ messages: [{ text: "x".repeat(5000) }] });
  for (const [session, usd] of [
    ["a", 2],
    ["a", 1],
    ["b", 0.5],
  ])
    await agent.spend.mutate({ session, usd });
  await desk.close(id);
  expect((await agent.callTool.mutate({ tool: "echo" })).error.message).toBe(
    "The assignment is closed: Done.",
  );

  const before = await site.api.assignments.transcript.query({ id });
  const said = before.items.find(({ kind }) => kind === "agent.said");
  expect([said.actor, (await site.blob(said.data.blob)).length]).toEqual([`agent:${id}`, 5000]);
  await desk.restart({ rebuild: true });
  expect(await site.api.assignments.transcript.query({ id })).toEqual(before);
  expect(agentsSpend(site.cloud.core.store.db, job)).toBe(2.5);
  expect(await connectAgent({ url: site.cloud.url, token }).heartbeat.mutate()).toMatchObject({
    closed: true,
    unreadNotes: 0,
  });
});

test("a flood is refused, but never a hold, and a token ends with its claimer's role", async () => {
  const desk = await office();
  const { id, agent } = await desk.claim(
    (await desk.post()).id,
    await desk.site.as("engineer", { name: "ada" }),
  );
  const { transcripts } = desk.site.cloud.assignments;
  transcripts.admit(id, 1000);
  expect(await codeOf(agent.say.mutate({ messages: Array(100).fill({ text: "" }) }))).toBe("rate_limited");
  expect(await codeOf(agent.callTool.mutate({ tool: "hold" }))).toBeUndefined();
  await desk.site.api.people.disable.mutate({ name: "ada" });
  expect((await failure(agent.brief.query())).message).toContain("its claimer is reset, disabled");
});

test.each([
  ["reset", [["reset"]]],
  ["disabled and enabled again", [["disable"], ["enable"]]],
  [
    "demoted and promoted again",
    [
      ["set", "operator"],
      ["set", "engineer"],
    ],
  ],
])("a token stays ended when its claimer is %s, and others' go on", async (_, changes) => {
  const desk = await office();
  const claimAs = async (name) =>
    desk.claim((await desk.post()).id, await desk.site.as("engineer", { name }));
  const [ada, ben] = [await claimAs("ada"), await claimAs("ben")];
  for (const [verb, role] of changes) await desk.site.api.people[verb].mutate({ name: "ada", role });
  await desk.site.api.people.set.mutate({ name: "ben", onSite: true });
  expect(await codeOf(ada.agent.brief.query())).toBe("unauthorized");
  expect(await codeOf(ben.agent.brief.query())).toBeUndefined();
});
