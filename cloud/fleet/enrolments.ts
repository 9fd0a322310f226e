import { createPublicKey, type KeyObject, randomBytes } from "node:crypto";
import { CellwrightError } from "@cellwright/protocol/errors";
import {
  type Directions,
  type EnrolReply,
  type EnrolRequest,
  type EnrolToken,
  encodeToken,
} from "@cellwright/protocol/messages/enrolment";
import { type Cause, newId } from "@cellwright/protocol/record/ids";
import { publicPem, sha256, verifyStatement } from "@cellwright/protocol/record/signing";
import { eq } from "drizzle-orm";
import type { Core } from "../core.ts";
import type { Authority } from "../link/authority.ts";
import type { BrokerSettings } from "../link/broker-settings.ts";
import { expiryOf, serialOf } from "../link/lifetimes.ts";
import type { Cells, Invitation } from "./cells.ts";
import { addressToDial } from "./invitation.ts";
import { relabel } from "./labels.ts";
import { cells, invitations, revokedKeys } from "./tables.ts";

/** Seconds. A cell whose clock runs far ahead thinks every certificate old, and must not fill the ledger. */
const renewalGap = 24 * 3600;

/** Gives cells their certificates: the first for a token, and later ones for the asking. */
export class Enrolments {
  readonly #core: Core;
  readonly #cells: Cells;
  readonly #authority: Authority;
  readonly #listening: () => { host: string; port: number };
  readonly #broker: BrokerSettings | undefined;
  readonly #renewals = new Map<string, { at: number; reply: Promise<EnrolReply> }>();

  constructor(
    core: Core,
    cells: Cells,
    authority: Authority,
    listening: () => { host: string; port: number },
    broker?: BrokerSettings,
  ) {
    this.#broker = broker;
    this.#core = core;
    this.#cells = cells;
    this.#authority = authority;
    this.#listening = listening;
  }

  /** Makes a one-use token, of whose secret only the hash is kept. It voids the cell's earlier ones. */
  async invite({ cell, seconds, replace, labels, host: named }: Invitation, cause: Cause) {
    const { store, ledger } = this.#core;
    if (this.#cells.has(cell) && !replace) {
      const remedy = "Choose another name, or give --replace to let a new key take it over";
      throw new CellwrightError("conflict", `A cell named ${cell} is enrolled. ${remedy}.`);
    }
    const secret = randomBytes(32).toString("base64url");
    const expiresAt = Date.now() + seconds * 1000;
    const row = {
      cell,
      secretHash: sha256(secret),
      expiresAt,
      ...cause,
      usedBy: null,
      labels: labels ?? null,
    };
    await store.write(() => {
      store.db
        .insert(invitations)
        .values(row)
        .onConflictDoUpdate({ target: invitations.cell, set: row })
        .run();
      ledger.addAct({ kind: "cell.invited", cell, data: { expiresAt, replace } }, cause);
    });
    const { token, host, port, warning } = this.tokenFor({ cell, secret }, named);
    const command = `cellwright-edge run --profile PROFILE --enrol ${token}`;
    return { cell, token, expiresAt, host, port, command, warning };
  }

  tokenFor(grant: Pick<EnrolToken, "cell" | "secret" | "pool">, named: string | undefined) {
    const { host: listening, port } = this.#listening();
    const { host, warning } = addressToDial(listening, named);
    return { token: encodeToken({ ...grant, host, port, pin: this.#authority.pin }), host, port, warning };
  }

  /** The key that a request names, if it has signed the secret of the token for `cell`. */
  provenKey({ secret, proof, publicKey }: EnrolRequest, cell: string): KeyObject {
    const key = readKey(publicKey);
    if (verifyStatement({ purpose: "enrol", cell, text: secret }, proof, key)) return key;
    throw new CellwrightError(
      "unauthorized",
      "The enrolment request is not signed by the key that it names.",
    );
  }

  /** If the cell had another key, that key's connections are gone before this resolves. */
  async enrol(request: EnrolRequest): Promise<EnrolReply> {
    const { store, ledger } = this.#core;
    const { secret } = request;
    const publicKey = publicPem(readKey(request.publicKey));
    const { cell, actor, trace } = this.#redeemable(secret, publicKey);
    const key = this.provenKey(request, cell);
    const issued = await this.#authority.certify(cell, key);

    const cause = { actor, trace };
    const certificate = await store
      .write(() => {
        // Another key may have used the token while the certificate was being made.
        const { usedBy, labels: given } = this.#redeemable(secret, publicKey);
        const enrolled = usedBy && store.db.select().from(cells).where(eq(cells.id, cell)).get();
        if (enrolled) return enrolled.certificate;
        const row = { id: cell, publicKey, certificate: issued, enrolledAt: Date.now() };
        store.db.insert(cells).values(row).onConflictDoUpdate({ target: cells.id, set: row }).run();
        store.db.update(invitations).set({ usedBy: publicKey }).where(eq(invitations.cell, cell)).run();
        ledger.addAct({ kind: "cell.enrolled", cell, data: { publicKey, serial: serialOf(issued) } }, cause);
        if (given) {
          const labels = relabel(this.#cells.stored(cell).labels, { set: given, remove: [] });
          ledger.addAct({ kind: "cell.labelled", cell, data: { labels } }, cause);
        }
        // From here on, nothing that the old key signs may follow this entry into the ledger.
        if (!this.#cells.keyOf(cell)?.equals(key))
          this.#cells.withdraw(cell, "Another key took this cell's name.", cause);
        return issued;
      })
      .finally(() => this.#cells.settle(cell));
    this.#renewals.delete(cell);
    return this.replyTo(cell, certificate);
  }

  /** A fresh certificate on the same key, for a cell that TLS has proved. Asking again within a day repeats it. */
  renew(cell: string): Promise<EnrolReply> {
    const at = this.#core.clock.now();
    const last = this.#renewals.get(cell);
    if (last && at - last.at < renewalGap) return last.reply;
    const reply = this.#renew(cell);
    this.#renewals.set(cell, { at, reply });
    reply.catch(() => this.#renewals.delete(cell));
    return reply;
  }

  async #renew(cell: string): Promise<EnrolReply> {
    const { store, ledger } = this.#core;
    const withdrawn = new CellwrightError(
      "unauthorized",
      `That key of ${cell} has been revoked or replaced.`,
    );
    const key = this.#cells.keyOf(cell);
    if (!key) throw withdrawn;
    const certificate = await this.#authority.certify(cell, key);
    const data = { serial: serialOf(certificate), expiresAt: expiryOf(certificate) };
    await store.write(() => {
      if (!this.#cells.keyOf(cell)?.equals(key)) throw withdrawn;
      store.db.update(cells).set({ certificate }).where(eq(cells.id, cell)).run();
      ledger.addAct({ kind: "cell.renewed", cell, data }, { actor: `cell:${cell}`, trace: newId() });
    });
    await this.#cells.settle(cell);
    return this.replyTo(cell, certificate);
  }

  replyTo(cell: string, certificate: string): EnrolReply {
    const cloudKey = publicPem(this.#authority.signingKey);
    return { cell, certificate, cloudKey, ...this.directionsFor(cell) };
  }

  directionsFor(cell: string): Directions {
    return { broker: this.#broker?.forCell(cell) };
  }

  requireUnrevoked(publicKey: string): void {
    if (this.#core.store.db.select().from(revokedKeys).where(eq(revokedKeys.publicKey, publicKey)).get()) {
      const remedy = "Enrol from a new --data folder, which makes a new key";
      throw new CellwrightError("unauthorized", `That key has been revoked. ${remedy}.`);
    }
  }

  #redeemable(secret: string, publicKey: string) {
    this.requireUnrevoked(publicKey);
    const bySecret = eq(invitations.secretHash, sha256(secret));
    const invitation = this.#core.store.db.select().from(invitations).where(bySecret).get();
    if (invitation?.usedBy === publicKey) return invitation;
    const refusal = (cause: string) =>
      new CellwrightError(
        "unauthorized",
        `That enrolment token ${cause}. Make another: cellwright cells add.`,
      );
    if (!invitation)
      throw refusal("is not from this cloud, or its cell was revoked, or a newer one has replaced it");
    if (invitation.usedBy) throw refusal("has been used");
    if (Date.now() > invitation.expiresAt) throw refusal("has expired");
    return invitation;
  }
}

function readKey(pem: string): KeyObject {
  const refusal = new CellwrightError(
    "invalid_input",
    "A cell's key must be a P-256 public key, SPKI in PEM.",
  );
  let key: KeyObject;
  try {
    key = createPublicKey(pem);
  } catch {
    throw refusal;
  }
  if (key.asymmetricKeyDetails?.namedCurve !== "prime256v1") throw refusal;
  return key;
}
