import { linkSeconds } from "@cellwright/protocol/rules/passwords";
import pLimit from "p-limit";
import type { Core } from "../core.ts";
import type { Auth } from "./auth.ts";
import type { Credentials } from "./credentials.ts";
import { type Admin, forgetPassword } from "./roster.ts";

/**
 * All that touches a password, one step at a time: a sign-in cannot straddle a reset, and scrypt takes only one of
 * the threads that also read and write files. Each way of signing in resolves with a session's secret.
 */
export class Passwords {
  readonly #core: Core;
  readonly #credentials: Credentials;
  readonly #url: string;
  readonly #oneAtATime = pLimit(1);
  #auth: Auth | undefined;

  constructor(core: Core, credentials: Credentials, url: string) {
    this.#core = core;
    this.#credentials = credentials;
    this.#url = url;
  }

  invite(name: string) {
    return this.#inTurn((auth) => this.#link(auth, name));
  }

  reset(name: string, admin: Admin) {
    return this.#inTurn(async (auth) => {
      await forgetPassword(this.#core, name, admin);
      return this.#link(auth, name);
    });
  }

  signIn(name: string, password: string): Promise<string> {
    return this.#inTurn((auth) => this.#signIn(auth, name, password));
  }

  /** Uses up a link. */
  set(invite: string, password: string): Promise<string> {
    return this.#inTurn((auth) => this.#set(auth, invite, password));
  }

  /** Ends the person's other sessions. */
  change(name: string, current: string, password: string): Promise<string> {
    return this.#inTurn(async (auth) => {
      await this.#signIn(auth, name, current);
      return this.#set(auth, await auth.invite(name), password);
    });
  }

  /** The secret is in the fragment, which browsers send to no server or proxy. */
  async #link(auth: Auth, name: string) {
    const expiresAt = Date.now() + linkSeconds * 1000;
    return { link: `${this.#url}/#invite=${await auth.invite(name)}&name=${name}`, expiresAt };
  }

  async #signIn(auth: Auth, name: string, password: string): Promise<string> {
    return this.#credentials.openSession(name, await auth.signIn(name, password));
  }

  async #set(auth: Auth, invite: string, password: string): Promise<string> {
    return this.#credentials.openSession(await auth.setPassword(invite, password));
  }

  #inTurn<Result>(step: (auth: Auth) => Promise<Result>): Promise<Result> {
    return this.#oneAtATime(async () => {
      // better-auth is slow to load, and most starts check no password.
      const { openAuth } = await import("./auth.ts");
      this.#auth ??= openAuth(this.#core, { url: this.#url, secret: this.#credentials.keyed("auth") });
      return step(this.#auth);
    });
  }
}
