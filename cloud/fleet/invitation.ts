import { isIP } from "node:net";
import { hostname } from "node:os";
import { isEverywhere } from "@cellwright/protocol/loopback";
import { z } from "zod";

/** Wider than what credentials may be sent to in the clear: any name that another machine would take for itself. */
const isOwnMachine = (host: string) =>
  isIP(host) === 0 ? /(^|\.)localhost\.?$/i.test(host) : /^((::ffff:)?127\.|::1$)/i.test(host);

export const hostSchema = z
  .string()
  .refine(
    (host) => (isIP(host) > 0 ? !isEverywhere(host) : z.regexes.hostname.test(host)),
    "give a host name or IP address that a cell can dial, with no scheme or port",
  );

/** The address for a token, given the one that the cloud listens on, and why it may not work from a robot PC. */
export function addressToDial(listening: string, named?: string): { host: string; warning: string | null } {
  const host = named ?? (isEverywhere(listening) ? hostname() : listening);
  const listen = "Start the cloud with --mqtt-host 0.0.0.0";
  if (isOwnMachine(host)) {
    const remedy = isOwnMachine(listening) ? `${listen}, and name` : "Name";
    const warning = `This token dials ${host}, so it is useless on another machine. ${remedy} the cloud's address with --host.`;
    return { host, warning };
  }
  if (!isOwnMachine(listening)) return { host, warning: null };
  return {
    host,
    warning: `The cloud listens only on ${listening}, so ${host} will not answer unless it forwards there. ${listen}.`,
  };
}
