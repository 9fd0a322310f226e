import { existsSync } from "node:fs";
import { createServer, type RequestListener, type ServerResponse } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { join } from "node:path";
import { listen } from "@cellwright/host/listen";
import { packagePath } from "@cellwright/host/package-path";
import { CellwrightError } from "@cellwright/protocol/errors";
import type { Caller } from "@cellwright/protocol/rules/roles";
import type { TRPCError } from "@trpc/server";
import { nodeHTTPRequestHandler } from "@trpc/server/adapters/node-http";
import sirv from "sirv";
import type { Requests } from "../budgets/requests.ts";
import { agentRouter } from "../lab/assignments/agent-router.ts";
import { Credentials } from "../people/credentials.ts";
import { Passwords } from "../people/passwords.ts";
import { Access, bearerOf, openToken } from "./access.ts";
import { Batch } from "./batch.ts";
import { type BindingOptions, planBinding } from "./binding.ts";
import { blobRoute } from "./blobs.ts";
import { bodyLimits } from "./body-limits.ts";
import { answering } from "./http.ts";
import { takeIn } from "./intake.ts";
import type { McpRoute } from "./mcp.ts";
import { appRouter } from "./router.ts";
import { signInRoutes } from "./sign-in.ts";
import { type Context, failureOf, type Services, toTrpcError } from "./trpc.ts";

/** How long a stream may outlive a token or session that expires. */
const reviewMs = 1000;
const routePattern = /^\/(trpc|agent|mcp|blobs|session|password)(?:\/([^?]*))?(?:\?(.*))?$/;

const everyResponse = {
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
  "cross-origin-resource-policy": "same-origin",
  // Next's export starts with inline scripts.
  "content-security-policy":
    "default-src 'self' 'unsafe-inline' data: blob:; object-src 'none'; base-uri 'none'; frame-ancestors 'none'",
};

export interface ApiOptions extends BindingOptions {
  data: string;
  port: number;
}

/** The API, frames and the console. Only the console's own files and signing in need no credentials. */
export async function serveApi(services: Services, requests: Requests, options: ApiOptions) {
  const { host, tls, urlAt } = await planBinding(options);
  const token = await openToken(join(options.data, "token.json"));
  const settings = { keepAliveTimeout: 60_000 };
  const server = tls ? createTlsServer({ ...settings, ...tls }) : createServer(settings);
  const url = urlAt(
    await listen(server, { host, port: options.port, remedy: "Choose another with --port." }),
  );

  const credentials = new Credentials(services.core, token);
  const access = new Access(credentials, url);
  let mcp: McpRoute | undefined;
  const openMcp = async () => {
    const { McpRoute } = await import("./mcp.ts");
    mcp ??= new McpRoute(services, access, requests);
    return mcp;
  };
  server.on("request", routes(services, { access, credentials, requests, url, openMcp }));
  const reviews = setInterval(() => {
    access.review();
    mcp?.review();
  }, reviewMs);
  return {
    token,
    url,
    close() {
      clearInterval(reviews);
      mcp?.close();
      server.close();
      server.closeAllConnections();
    },
  };
}

interface Site {
  access: Access;
  credentials: Credentials;
  requests: Requests;
  url: string;
  /** Loads the MCP SDK, which most clouds never need. */
  openMcp(): Promise<McpRoute>;
}

function routes(services: Services, { access, credentials, requests, url, openMcp }: Site) {
  const { blobs, clock, log } = services.core;
  const passwords = new Passwords(services.core, credentials, url);
  const signIn = signInRoutes({ access, credentials, passwords, clock, secure: url.startsWith("https:") });
  const sendBlob = blobRoute(blobs);
  const serveConsole = consoleFiles(packagePath("dist/console"));
  const onError = ({ error, path }: { error: TRPCError; path?: string }) => {
    if (failureOf(error).code === "internal") log("error", error.message, { path });
  };

  /** A refusal costs something too, so it waits for the turn of the address that it goes to. */
  async function senderAt(res: ServerResponse, stranger: string): Promise<string> {
    try {
      return senderOf(access.admit(res));
    } catch (error) {
      await requests.admit(stranger, res);
      throw error;
    }
  }

  return answering(async (req, res) => {
    for (const [name, value] of Object.entries(everyResponse)) res.setHeader(name, value);
    access.checkHost(req);
    const [, route, rest = "", query] = routePattern.exec(req.url ?? "") ?? [];
    const stranger = `address ${req.socket.remoteAddress}`;
    if (route === undefined) return requests.admit(stranger, res).then(() => serveConsole(req, res));
    res.setHeader("cache-control", "no-store");

    if (route === "blobs") {
      await requests.admit(senderOf(access.identify(req)), res);
      return sendBlob(res, rest, new URLSearchParams(query).get("width"));
    }
    if (route === "mcp") return (await openMcp()).handle(req, res, new URLSearchParams(query).get("cell"));
    const served = { req, res, path: rest, maxBodySize: bodyLimits.bytes, onError };
    // tRPC takes a body that has been read from the request's own `body`.
    const admit = async (sender: string) =>
      Object.assign(req, { body: await takeIn(requests, sender, `${route}/${rest}`, res) });
    if (route === "agent") {
      const context = { assignments: services.assignments, token: bearerOf(req) };
      access.checkOrigin(req);
      await admit(`assignment ${context.assignments.identify(context.token)}`);
      const agents = { router: agentRouter, maxBatchSize: bodyLimits.agentCalls };
      return nodeHTTPRequestHandler({ ...served, ...agents, createContext: () => context });
    }
    if (route !== "trpc") return requests.admit(stranger, res).then(() => signIn(route, req, res));

    const contextOf = async (): Promise<Context> => {
      const sender = await senderAt(res, stranger);
      await admit(sender);
      // Again, since the credentials may have ended while the request waited.
      const identify = () => access.identify(req);
      const batch = /,|%2C/i.test(rest) ? new Batch(() => requests.turn(sender).then(identify)) : undefined;
      return { ...services, ...identify(), access, passwords, identify, batch };
    };
    // A refusal goes through tRPC too, so that it has the shape that clients expect.
    const context = await contextOf().catch((error: Error) => error);
    if (context instanceof Error) Object.assign(req.resume(), { body: "" });
    await nodeHTTPRequestHandler({
      ...served,
      router: appRouter,
      createContext() {
        if (!(context instanceof Error)) return context;
        throw context instanceof CellwrightError ? toTrpcError(context) : context;
      },
    });
  });
}

const senderOf = ({ actor, token }: Caller) => `person ${actor} ${token?.name ?? ""}`;

function consoleFiles(folder: string): RequestListener {
  if (!existsSync(folder)) {
    return () => {
      throw new CellwrightError("not_found", "The console is not built. Run: npm run build");
    };
  }
  return sirv(folder, {
    // Looks at the disk on each request: a list made at start-up goes stale when the console is rebuilt.
    dev: true,
    etag: true,
    gzip: true,
    setHeaders(response, path) {
      if (path.startsWith("/_next/static/"))
        response.setHeader("cache-control", "max-age=31536000, immutable");
    },
  });
}
