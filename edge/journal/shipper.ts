import type { Log } from "@cellwright/host/log";
import type { Down } from "@cellwright/protocol/messages/down";
import { maxMessageBytes } from "@cellwright/protocol/messages/wire";
import { sha256 } from "@cellwright/protocol/record/signing";
import type { Journal } from "./journal.ts";

const resendMilliseconds = 2000;
/** Between batches that can wait. The cloud commits, syncs and answers each one, however few records it has. */
const restMilliseconds = 500;
/** Acknowledged records stay this long, for a cloud that is restored from a backup. */
const keepMilliseconds = 7 * 24 * 3600 * 1000;
/** Room for the seal and MQTT's own header. */
const maxBatchBytes = maxMessageBytes - 1024;

interface ShipperParts {
  journal: Journal;
  send(lines: string[]): void;
  /** Called when the cloud comes to have every record. */
  onSynced(): void;
  /** Whether nobody is waiting for the records of this moment, so that they may gather into larger batches. */
  canWait?(): boolean;
  log: Log;
}

/**
 * Carries journals to the cloud, oldest boot first and one batch at a time. It stores nothing: on each new
 * connection it learns where the ledger stands by sending each boot's last line.
 */
export class Shipper {
  /** Why nothing that this boot records can reach the cloud any more. */
  trouble: string | undefined;
  readonly #parts: ShipperParts;
  readonly #acknowledged = new Map<string, number>();
  /** Boots that can never be delivered in full. They are named once and their files are kept. */
  readonly #abandoned = new Set<string>();
  #inFlight: { boot: string; timer: NodeJS.Timeout } | undefined;
  #rest: NodeJS.Timeout | undefined;
  #connected = false;

  constructor(parts: ShipperParts) {
    this.#parts = parts;
    parts.journal.on("durable", () => this.#sendNext());
  }

  get synced(): boolean {
    const { journal } = this.#parts;
    return !this.#behind() && (journal.heads.get(journal.boot) ?? 0) === journal.length;
  }

  setConnected(connected: boolean): void {
    this.#connected = connected;
    this.#acknowledged.clear();
    this.#settle();
    this.#sendNext();
  }

  acknowledge({ boot, seq, hash }: Extract<Down, { type: "ack" }>): void {
    const { journal, onSynced } = this.#parts;
    const head = journal.heads.get(boot);
    // An answer that shows no progress waits for the timer, or a cloud that refuses a batch would be flooded.
    if (head === undefined || seq === this.#acknowledged.get(boot)) return;
    const [ours] = journal.read(boot, seq);
    if (seq > head || (ours !== undefined && sha256(ours) !== hash)) {
      this.#abandon(boot, `the cloud's record ${seq} is not the one on this disk`);
    } else {
      this.#acknowledged.set(boot, seq);
      for (const [each, acknowledged] of journal.isOverfull ? this.#acknowledged : [[boot, seq] as const])
        journal.prune(each, { acknowledged, time: Date.now() - keepMilliseconds });
    }
    if (this.#inFlight?.boot === boot) this.#settle();
    this.#sendNext();
    if (this.synced) onSynced();
  }

  #behind(): [boot: string, head: number] | undefined {
    return [...this.#parts.journal.heads].find(
      ([boot, head]) => !this.#abandoned.has(boot) && this.#acknowledged.get(boot) !== head,
    );
  }

  #sendNext(): void {
    const [boot, head] = this.#behind() ?? [];
    if (!this.#connected || this.#inFlight || boot === undefined || head === undefined) return;
    if (this.#rest && this.#parts.canWait?.()) return;
    const from = (this.#acknowledged.get(boot) ?? head - 1) + 1;
    let bytes = 0;
    const lines = this.#parts.journal.read(boot, from).filter((line) => {
      bytes += Buffer.byteLength(line) + 1;
      return bytes <= maxBatchBytes;
    });
    if (lines.length === 0) {
      this.#abandon(boot, `record ${from} is damaged or no longer kept`);
      this.#sendNext();
      return;
    }
    if (this.#acknowledged.has(boot)) this.#parts.journal.renew(boot, from);
    const resend = () => {
      this.#settle();
      this.#sendNext();
    };
    this.#inFlight = { boot, timer: setTimeout(resend, resendMilliseconds).unref() };
    // A backlog goes without rests, and so does the line that only asks where the ledger stands.
    const isCaughtUp =
      boot === this.#parts.journal.boot && this.#acknowledged.has(boot) && from + lines.length > head;
    if (isCaughtUp && this.#parts.canWait?.()) this.#startRest();
    this.#parts.send(lines);
  }

  #startRest(): void {
    this.#rest = setTimeout(() => {
      this.#rest = undefined;
      this.#sendNext();
    }, restMilliseconds).unref();
  }

  #settle(): void {
    clearTimeout(this.#inFlight?.timer);
    this.#inFlight = undefined;
  }

  #abandon(boot: string, why: string): void {
    this.#abandoned.add(boot);
    if (boot === this.#parts.journal.boot) this.trouble = `it no longer reaches the cloud, since ${why}.`;
    this.#parts.log("error", `The journal of boot ${boot} cannot be delivered in full: ${why}.`);
  }
}
