import { report } from "@cellwright/host/command";
import { CellwrightError } from "@cellwright/protocol/errors";
import type { Role } from "@cellwright/protocol/rules/roles";
import type { Rights } from "../people/roster.ts";
import { withCloud } from "./session.ts";
import { listText } from "./text.ts";

export const describeRights = ({ role, onSite }: Rights) => `${role}, ${onSite ? "on site" : "remote"}`;

function reportLink(invited: { name: string; link: string; expiresAt: number }): void {
  const { name, link, expiresAt } = invited;
  const until = new Date(expiresAt).toLocaleString();
  report(invited, `Give ${name} this link to set a password. It works once, until ${until}.\n${link}`);
}

export async function list(): Promise<void> {
  const people = await withCloud(({ api }) => api.people.list.query());
  const rows = people.map(({ name, role, onSite, state }) => [name, role, onSite ? "yes" : "no", state]);
  const empty = "There is only the owner. Add someone with: cellwright people add NAME --role ROLE";
  report(people, listText([["NAME", "ROLE", "ON SITE", "STATE"], ...rows], empty));
}

export async function add(name: string, options: { role: Role; onSite?: boolean }): Promise<void> {
  reportLink(await withCloud(({ api }) => api.people.add.mutate({ name, ...options })));
}

export async function set(name: string, change: Partial<Rights>): Promise<void> {
  if (change.role === undefined && change.onSite === undefined) {
    throw new CellwrightError("invalid_input", "Give --role, --on-site or --no-on-site.");
  }
  const person = await withCloud(({ api }) => api.people.set.mutate({ name, ...change }));
  report(person, `${name}: ${describeRights(person)}`);
}

export async function reset(name: string): Promise<void> {
  reportLink(await withCloud(({ api }) => api.people.reset.mutate({ name })));
}

export async function turn(way: "disable" | "enable", name: string): Promise<void> {
  const person = await withCloud(({ api }) => api.people[way].mutate({ name }));
  report(person, `${name} is ${person.state}.`);
}
