import type { IncomingMessage, ServerResponse } from "node:http";
import type { Clock } from "@cellwright/protocol/clock";
import { CellwrightError } from "@cellwright/protocol/errors";
import { nameSchema, parse } from "@cellwright/protocol/parse";
import { passwordLength } from "@cellwright/protocol/rules/passwords";
import { actorOf, owner } from "@cellwright/protocol/rules/roles";
import { serialize } from "cookie";
import { z } from "zod";
import { Attempts } from "../people/attempts.ts";
import { type Credentials, sessionSeconds } from "../people/credentials.ts";
import type { Passwords } from "../people/passwords.ts";
import type { Access } from "./access.ts";
import { readBody, sendJson } from "./http.ts";

const { min, max } = passwordLength;
const passwordSchema = z.string().max(max, `use at most ${max} characters`);
const newPasswordSchema = passwordSchema.min(min, `use at least ${min} characters`);

/** A phone's keyboard capitalises a name, and adds a space after it. */
const typedName = z.string().trim().toLowerCase().pipe(nameSchema);
const forms = {
  owner: z.object({ token: z.string() }),
  person: z.object({ name: typedName, password: passwordSchema }),
  link: z.object({ invite: z.string().min(1), password: newPasswordSchema }),
  change: z.object({ name: typedName, current: passwordSchema, password: newPasswordSchema }),
};

interface Parts {
  access: Access;
  credentials: Credentials;
  passwords: Passwords;
  clock: Clock;
  secure: boolean;
}

/** `POST /session`, `POST /password` and `DELETE /session`: the routes that set or clear the cookie. */
export function signInRoutes({ access, credentials, passwords, clock, secure }: Parts) {
  const attempts = new Attempts(clock);
  const cookie = (value: string, maxAge: number) =>
    serialize(credentials.cookieName, value, {
      httpOnly: true,
      sameSite: "strict",
      path: "/",
      secure,
      maxAge,
    });

  function openSession(route: string, body: object, address: string): Promise<string> {
    if (route === "password" && "invite" in body) {
      const { invite, password } = parse(forms.link, body, "sign-in");
      return attempts.run({ address }, () => passwords.set(invite, password));
    }
    if (route === "password") {
      const { name, current, password } = parse(forms.change, body, "password");
      return attempts.run({ address, name }, () => passwords.change(name, current, password));
    }
    if ("token" in body) {
      // It cannot be guessed, so it is not limited, and nobody can keep the owner out.
      const caller = credentials.ofToken(parse(forms.owner, body, "sign-in").token);
      if (caller?.actor === actorOf(owner)) return credentials.openSession(owner);
      throw new CellwrightError("unauthorized", "The token is missing or wrong. `cellwright up` prints it.");
    }
    const { name, password } = parse(forms.person, body, "sign-in");
    return attempts.run({ address, name }, () => passwords.signIn(name, password));
  }

  return async (route: string, request: IncomingMessage, response: ServerResponse) => {
    access.checkOrigin(request);
    const signingOut = route === "session" && request.method === "DELETE";
    if (!signingOut && request.method !== "POST") {
      throw new CellwrightError("invalid_input", `/${route} does not take ${request.method}.`);
    }
    const address = request.socket.remoteAddress ?? "";
    const secret = signingOut ? "" : await openSession(route, await readForm(request), address);
    await credentials.closeSession(access.sessionOf(request));
    access.review();
    response.setHeader("set-cookie", cookie(secret, signingOut ? 0 : sessionSeconds));
    sendJson(response, 200, credentials.ofSession(secret) ?? {});
  };
}

/** The parser's own message would quote the password. */
async function readForm(request: IncomingMessage): Promise<object> {
  const text = (await readBody(request, 4096)).toString();
  try {
    return Object(JSON.parse(text));
  } catch {
    throw new CellwrightError("invalid_input", "The body is not JSON.");
  }
}
