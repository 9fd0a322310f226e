import { useSubscription } from "@trpc/tanstack-react-query";
import { createContext, type ReactNode, use, useEffect, useState, useSyncExternalStore } from "react";
import { refresher } from "./refresh.ts";
import { checkSession, type Outputs, trpc } from "./trpc.ts";

/** The cloud speaks at least every 2 s, so this is two missed updates. */
const silenceMs = 5000;
const reconnectMs = 2000;

// Live views are polled, and a change elsewhere must not cancel them.
const refreshCellList = refresher(trpc.cells.list.queryFilter());
const refreshCell = refresher(trpc.cells.get.queryFilter());
const refreshCalibrations = refresher(trpc.calibrations.pathFilter());
const refreshPools = refresher(trpc.pools.pathFilter(), 2000);
const refreshPrompts = refresher(trpc.prompts.pathFilter());
const refreshDeployments = refresher(trpc.deployments.pathFilter());
const refreshEpisodes = refresher(trpc.episodes.pathFilter());
// Margins read every check of every run, which is too much to ask four times a second.
const refreshReports = refresher(trpc.reports.pathFilter(), 2000);
const refreshExplorations = refresher(trpc.explorations.pathFilter(), 1000);
// Each asking fits the gains of every candidate again.
const refreshSearches = refresher(trpc.searches.pathFilter(), 2000);
const refreshComparisons = refresher(trpc.comparisons.pathFilter(), 1000);
const refreshAssignments = refresher(trpc.assignments.pathFilter());

const refreshTrials = [refreshSearches, refreshComparisons];

type Update = Outputs["live"] extends AsyncIterable<infer Sent> ? Sent : never;
type Subject = Exclude<keyof Update, "all">;

/** What to fetch again when a subject changes. Deployments and prompts both describe their cells. */
const affected: Record<Subject, (() => void)[]> = {
  cells: [
    refreshCellList,
    refreshCell,
    refreshCalibrations,
    refreshPools,
    refreshDeployments,
    refreshPrompts,
  ],
  deployments: [refreshDeployments, ...refreshTrials],
  prompts: [refreshPrompts, refreshDeployments, refreshExplorations],
  episodes: [refreshEpisodes, refreshDeployments, refreshReports, refreshExplorations, ...refreshTrials],
  lab: [refreshExplorations, refreshAssignments, ...refreshTrials],
};

interface Liveness {
  /** The stream has dropped, so nothing on the page can be taken as current. */
  stale: boolean;
  /** When the cloud last spoke, or else when the page opened. */
  heardAt: number;
}

const LivenessContext = createContext<Liveness>({ stale: false, heardAt: 0 });

export const useLiveness = () => use(LivenessContext);

/** Keeps every query current from the cloud's one stream of changes, and reconnects for as long as it takes. */
export function Live({ children }: { children: ReactNode }) {
  const [liveness, setLiveness] = useState<Liveness>(() => ({ stale: false, heardAt: Date.now() }));
  // A browser allows six connections to a host. Hidden tabs give theirs up, or a hold would queue behind them.
  const enabled = useSyncExternalStore(onVisibilityChange, () => !document.hidden);

  const { status, reset } = useSubscription(
    trpc.live.subscriptionOptions(undefined, {
      enabled,
      onData(update) {
        setLiveness({ stale: false, heardAt: Date.now() });
        // The cloud cuts a person's stream when their rights change, and each new one starts with `all`.
        if (update.all) checkSession();
        const changed = (Object.keys(affected) as Subject[]).filter(
          (subject) => update.all || update[subject].length > 0,
        );
        // Each only once, since a second mark would fetch a second time.
        for (const refresh of new Set(changed.flatMap((subject) => affected[subject]))) refresh();
      },
      onConnectionStateChange({ error }) {
        if (error) setLiveness(markStale);
      },
      onError() {
        setLiveness(markStale);
        checkSession();
      },
    }),
  );

  useEffect(() => {
    const timer = setTimeout(() => setLiveness(markStale), liveness.heardAt + silenceMs - Date.now());
    return () => clearTimeout(timer);
  }, [liveness.heardAt]);

  // The link retries a broken connection by itself, but gives up on a refused one.
  useEffect(() => {
    if (!enabled || (status !== "error" && status !== "idle")) return;
    const timer = setInterval(reset, reconnectMs);
    return () => clearInterval(timer);
  }, [enabled, status, reset]);

  return <LivenessContext value={liveness}>{children}</LivenessContext>;
}

const markStale = (liveness: Liveness) => ({ ...liveness, stale: true });

function onVisibilityChange(listener: () => void) {
  document.addEventListener("visibilitychange", listener);
  return () => document.removeEventListener("visibilitychange", listener);
}
