import { report } from "@cellwright/host/command";
import { withCloud } from "./session.ts";
import { listText, warn } from "./text.ts";

export async function list(): Promise<void> {
  const pools = await withCloud(({ api }) => api.pools.list.query());
  const rows = pools.map(({ name, online, workers, size }) =>
    [name, online, workers.length, size].map(String),
  );
  const empty = "There are no pools. Make one with: cellwright pools add NAME";
  report(pools, listText([["POOL", "ONLINE", "ENROLLED", "SIZE"], ...rows], empty));
}

/** Prints the token alone, so that it can be piped into a secret. */
export async function add(
  name: string,
  { label, ...options }: { size?: number; host?: string; label?: Record<string, string> },
): Promise<void> {
  const made = await withCloud(({ api }) => api.pools.add.mutate({ name, labels: label, ...options }));
  if (made.warning) warn(made.warning);
  report(made, made.token);
}

export async function revoke(name: string): Promise<void> {
  const revoked = await withCloud(({ api }) => api.pools.revoke.mutate({ name }));
  report(revoked, `The pool ${name} is revoked. Workers cut off: ${revoked.workers.length}.`);
}
