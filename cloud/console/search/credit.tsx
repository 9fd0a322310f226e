import type { Outputs } from "../api/trpc.ts";
import { Meter } from "../deployments/progress.tsx";
import { count, figure } from "../parts/format.ts";
import { Empty } from "../parts/states.tsx";
import { Link } from "../shell/link.tsx";
import { routes } from "../shell/routes.ts";

type Account = Outputs["searches"]["candidate"]["credit"];
type Group = Account["failures"]["groups"][number] &
  Partial<Record<"node" | "step" | "check", string> & { unmet: string[] }>;

/** Why a candidate fails, and which scenes its edit won and lost. */
export function Credit({ credit, parent }: Outputs["searches"]["candidate"]) {
  if (credit.episodes === 0) return <Empty title="No episode is scored" />;
  return (
    <div className="side-by-side">
      <Failures {...credit} />
      {parent !== null && <Flips {...credit.flips} />}
    </div>
  );
}

function placeOf({ cause, node, step, check }: Group): string {
  const places = Object.entries({ node, step, check }).flatMap(([kind, name]) =>
    name ? `${kind} ${name}` : [],
  );
  return [cause.replaceAll("_", " "), ...places].join(" · ");
}

function detailOf({ measured, limit, message, unmet }: Group) {
  if (!measured) return message ?? unmet?.join("; ");
  return `Measured ${figure(measured.least)} to ${figure(measured.most)}, against ${limit}`;
}

function Failures({ episodes, failures: { count: failed, read, groups, others } }: Account) {
  return (
    <div className="card padded stack">
      <h4>
        Failed on {failed} of {count(episodes, "scene")}
      </h4>
      {groups.map((group, nth) => (
        <div key={nth} className="gauge">
          <span>
            <strong>{group.count}</strong> {placeOf(group)}
          </span>
          <Meter parts={{ quiet: group.count }} of={read} />
          <span>{detailOf(group)}</span>
          <span className="row">
            {group.examples.map(({ scene, episode }) => (
              <Link key={episode} href={routes.episode(episode)}>
                Scene {scene}
              </Link>
            ))}
          </span>
        </div>
      ))}
      {others > 0 && <small>And {others} in rarer groups.</small>}
      {read < failed && <small>Only the first {read} are grouped.</small>}
    </div>
  );
}

function Flips({ shared, won, lost }: Account["flips"]) {
  return (
    <div className="card padded stack">
      <h4>
        Against its parent: won {won.count} and lost {lost.count} of {count(shared, "scene")}
      </h4>
      <Meter parts={{ good: won.count, stop: lost.count }} of={shared || 1} />
      <Flipped verb="Won" {...won} />
      <Flipped verb="Lost" {...lost} />
    </div>
  );
}

function Flipped({ verb, count: all, scenes }: Account["flips"]["won"] & { verb: string }) {
  const rest = scenes.flatMap(({ scene, episode }) => (episode ? [] : scene));
  return (
    <>
      {scenes.map(
        ({ scene, episode, parentEpisode, first, action }) =>
          episode &&
          parentEpisode && (
            <div key={scene} className="lines small">
              <span>
                <strong>{verb}</strong> <Link href={routes.episode(episode)}>scene {scene}</Link>, against{" "}
                <Link href={routes.episode(parentEpisode)}>the parent's episode</Link>
              </span>
              <span className="muted">First difference: {first}</span>
              {action && <span className="muted">First in a call: {action}</span>}
            </div>
          ),
      )}
      {rest.length > 0 && (
        <small>
          {verb} too: {rest.length > 1 ? "scenes" : "scene"} {rest.join(", ")}
          {all > scenes.length && ` and ${all - scenes.length} more`}.
        </small>
      )}
    </>
  );
}
