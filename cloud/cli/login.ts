import { randomBytes } from "node:crypto";
import { hostname } from "node:os";
import { report } from "@cellwright/host/command";
import { CellwrightError, failureSchema, toFailure } from "@cellwright/protocol/errors";
import { originOf } from "../api/addresses.ts";
import { connect, explain, send, unanswered } from "../api/client.ts";
import { ask } from "./ask.ts";
import { chooseCloud, forgetLogin, type Login, noteLogin, storedLogin } from "./local-cloud.ts";
import { describeRights } from "./people.ts";
import { withCloud } from "./session.ts";
import { warn } from "./text.ts";

/** Trades a password for a token, by way of a session that lasts no longer than the command. */
export async function login(address: string, options: { name?: string; days: number }): Promise<void> {
  const url = originOf(address, "The cloud's address");
  const invite = new URLSearchParams(new URL(address).hash.slice(1)).get("invite");
  const earlier = storedLogin();
  const cookie = invite
    ? await openSession(url, "password", { invite, password: await askNewPassword() })
    : await openSession(url, "session", {
        name: options.name ?? (await askName()),
        password: await ask("Password", { secret: true }),
      });

  const { token, ...made } = await connect({ url, cookie })
    .api.tokens.create.mutate({ name: tokenName(), days: options.days })
    .catch((error) => Promise.reject(explain(error, url)))
    .finally(() => send(`${url}/session`, { method: "DELETE", headers: { cookie } }));
  await noteLogin({ url, token, name: made.name });
  if (earlier) await revoke(earlier).catch((error) => warn(error.message));
  report({ url, ...made }, `Signed in to ${url} as ${made.person} (${made.role}).`);
}

/** Forgets the token even if the cloud cannot be told. */
export async function logout(): Promise<void> {
  const stored = storedLogin();
  if (!stored) return report({ url: null }, "You were not signed in.");
  forgetLogin();
  await revoke(stored);
  report({ url: stored.url }, `Signed out of ${stored.url}.`);
}

export async function whoami(): Promise<void> {
  const cloud = chooseCloud();
  const me = await withCloud(({ api }) => api.me.query(), cloud);
  report({ url: cloud.url, ...me }, `${me.actor} (${describeRights(me)}) on ${cloud.url}`);
}

function askName(): Promise<string> {
  if (process.stdin.isTTY) return ask("Name");
  throw new CellwrightError("invalid_input", "Give --name when the password comes from standard input.");
}

async function askNewPassword(): Promise<string> {
  const password = await ask("New password", { secret: true });
  if (!process.stdin.isTTY || password === (await ask("Again", { secret: true }))) return password;
  throw new CellwrightError("invalid_input", "The two passwords differ.");
}

/** Resolves with a `Cookie` header. */
async function openSession(url: string, route: string, form: object): Promise<string> {
  const response = await send(`${url}/${route}`, { method: "POST", body: JSON.stringify(form) }).catch(
    (error) => Promise.reject(unanswered(error, url)),
  );
  const cookie = response.cookies?.[0]?.split(";")[0];
  if (response.ok && cookie) return cookie;
  const failure = failureSchema.safeParse(await response.json().catch(() => undefined)).data;
  throw CellwrightError.from(failure ?? { code: "offline", message: `${url} is not a Cellwright cloud.` });
}

/** Says in the ledger which machine an act came from. */
function tokenName(): string {
  const machine = /[a-z0-9-]{1,30}/.exec(hostname().toLowerCase())?.[0] ?? "host";
  return `cli-${machine}-${randomBytes(2).toString("hex")}`;
}

async function revoke(stored: Login): Promise<void> {
  const { name, url } = stored;
  await withCloud(({ api }) => api.tokens.revoke.mutate({ name }), stored).catch((error) => {
    const { code } = toFailure(error);
    if (code === "unauthorized") return;
    throw new CellwrightError(code, `The token ${name} is forgotten here, but ${url} did not revoke it.`);
  });
}
