import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { client, type Outputs, trpc } from "../../api/trpc.ts";

export type Log = Outputs["debugging"]["latest"];
/** A firing's index, or the start of a round. */
type Target = { index: number } | { round: number };

/** The graph at a place in an episode's log, by default its end. The log itself stays in the cloud. */
export function useScrub(episode: string) {
  const whole = useQuery(
    trpc.debugging.latest.queryOptions(
      { episode },
      { refetchInterval: ({ state }) => !state.data?.complete && 1000 },
    ),
  );
  const [wanted, seek] = useState<Target>();
  const [asked, ask] = useState<Target>();
  const part = useQuery({
    queryKey: ["scrub", episode, asked],
    enabled: asked !== undefined,
    async queryFn() {
      const { index } =
        asked && "round" in asked ? await client.debugging.round.query({ episode, ...asked }) : { ...asked };
      return client.debugging.latest.query({ episode, index });
    },
    placeholderData: (previous) => previous,
    gcTime: 10_000,
  });
  // One request at a time, for wherever the slider is by then, so a drag never builds a queue.
  useEffect(() => {
    if (!part.isFetching) ask(wanted);
  }, [part.isFetching, wanted]);
  return { whole, shown: part.data ?? whole.data, error: part.error, wanted, seek };
}
