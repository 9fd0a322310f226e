import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { connect } from "node:tls";
import { CellwrightError } from "@cellwright/protocol/errors";
import {
  cellRoutes,
  cloudServerName,
  type EnrolRequest,
  type EnrolToken,
  enrolReplySchema,
} from "@cellwright/protocol/messages/enrolment";
import { parseJson } from "@cellwright/protocol/parse";
import { publicPem, sha256, signStatement } from "@cellwright/protocol/record/signing";
import { CloudRoutes, unreachable } from "./cloud-routes.ts";
import { cellKey, type Identity, saveIdentity } from "./identity.ts";

/** Trades a token for a certificate. The secret goes only to a cloud that the token's pin vouches for. */
export async function enrol(folder: string, token: EnrolToken): Promise<Identity> {
  const { cell, host, port, secret, pool } = token;
  const authority = await pinnedAuthority(token);
  const key = await cellKey(folder);
  const request: EnrolRequest = {
    secret,
    pool,
    publicKey: publicPem(key),
    proof: signStatement({ purpose: "enrol", cell, text: secret }, key),
  };
  const routes = new CloudRoutes(() => ({ host, port, servername: cloudServerName, ca: authority }));
  const answer = await routes
    .send("POST", cellRoutes.enrol, JSON.stringify(request))
    .finally(() => routes.close());
  const reply = parseJson(enrolReplySchema, answer.toString(), "The cloud's answer");
  const identity = {
    version: 1,
    host,
    port,
    authority,
    token: sha256(secret),
    certifiedAt: Date.now(),
    ...reply,
    cell: reply.cell ?? cell,
  } as const;
  await saveIdentity(folder, identity);
  return { ...identity, key };
}

/** Reads the chain that the cloud serves, sending nothing, and returns its root if that is the pinned one. */
async function pinnedAuthority({ host, port, pin }: EnrolToken): Promise<string> {
  const socket = connect({
    host,
    port,
    servername: cloudServerName,
    ALPNProtocols: ["http/1.1"],
    rejectUnauthorized: false,
  });
  try {
    await once(socket, "secureConnect", { signal: AbortSignal.timeout(10_000) }).catch((error) => {
      throw unreachable({ host, port }, error);
    });
    const root = socket.getPeerCertificate(true).issuerCertificate?.raw;
    if (root && sha256(root) === pin) return new X509Certificate(root).toString();
    throw new CellwrightError(
      "unauthorized",
      `The server at ${host}:${port} is not the cloud that made this token.`,
    );
  } finally {
    socket.destroy();
  }
}
