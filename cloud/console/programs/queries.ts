import { skipToken, useQuery } from "@tanstack/react-query";
import { trpc } from "../api/trpc.ts";

export const useShippedNodes = () =>
  useQuery(trpc.programs.nodes.queryOptions(undefined, { staleTime: "static" }));

/** Any program that the cloud has. */
export function useStoredProgram(hash: string | undefined) {
  return useQuery(
    trpc.programs.get.queryOptions(hash === undefined ? skipToken : { hash }, { staleTime: 60_000 }),
  );
}
