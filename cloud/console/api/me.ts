import { hasRole, type Role } from "@cellwright/protocol/rules/roles";
import { createContext, use } from "react";
import type { Outputs } from "./trpc.ts";

type Me = Outputs["me"];

export const MeContext = createContext<Me | null>(null);

/** Who is signed in. `may` only decides what a page offers: the cloud checks every request itself. */
export function useMe() {
  const me = use(MeContext);
  if (!me) throw new Error("Nobody is signed in here.");
  return { ...me, may: (role: Role) => hasRole(me, role) };
}
