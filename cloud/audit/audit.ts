import { createPublicKey, type KeyObject } from "node:crypto";
import { publicPem, signStatement } from "@cellwright/protocol/record/signing";
import type { Core } from "../core.ts";
import type { Fleet } from "../fleet/fleet.ts";
import type { Link } from "../link/link.ts";
import { fingerprintOf, headerLine, headerStatement } from "./format.ts";
import { Signer } from "./signer.ts";
import { Witnesses } from "./witnesses.ts";

/** Seconds between heads while the ledger grows: at most 17,280 a day, or 3 MB. */
const signEvery = 5;

interface Parts {
  core: Core;
  fleet: Fleet;
  link: Link;
  signingKey: KeyObject;
}

/** Signs the ledger's heads, and hands them to cells to keep. */
export class Audit {
  readonly #parts: Parts;
  readonly #signer: Signer;
  readonly #witnesses = new Witnesses();
  #nextSigning = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#signer = new Signer(parts.core, parts.signingKey);
  }

  /** Call a few times a second. */
  tick(): void {
    const { core, fleet, link } = this.#parts;
    const now = core.clock.now();
    const { latest } = this.#signer;
    if (now >= this.#nextSigning && core.ledger.size > (latest?.size ?? 0)) {
      this.#nextSigning = now + signEvery;
      core.background("Signing the ledger's head", this.#signer.cover());
    }
    if (!latest) return;
    const { number: _, ...head } = latest;
    for (const cell of this.#witnesses.choose(fleet.presences.online(), head.size, now)) {
      link.send(cell, { type: "head", head });
    }
  }

  /** A head that covers every entry so far, in the form in which cells keep them, with the key's fingerprint. */
  async head() {
    const { number: _, ...head } = await this.#signer.cover();
    const key = createPublicKey(this.#parts.signingKey);
    return { ...head, cloudKey: publicPem(key), fingerprint: fingerprintOf(key) };
  }

  /** The first line of an export of every entry so far. */
  async beginExport() {
    const { signingKey } = this.#parts;
    const { size, root, number } = await this.#signer.cover();
    const key = createPublicKey(signingKey);
    const contents = { entries: size, heads: number, root };
    const signature = signStatement(headerStatement(contents), signingKey);
    const header = headerLine({ ...contents, cloudKey: publicPem(key), signature });
    return { ...contents, fingerprint: fingerprintOf(key), header };
  }

  close(): void {
    this.#signer.close();
  }
}
