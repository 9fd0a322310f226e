import { useQuery } from "@tanstack/react-query";
import { type client, type Outputs, trpc } from "../api/trpc.ts";
import { Expands } from "../parts/expands.tsx";
import { brief, json, moment, shortId } from "../parts/format.ts";
import { Section } from "../parts/layout.tsx";
import { Pager, usePages } from "../parts/pager.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { Link } from "../shell/link.tsx";
import { routes } from "../shell/routes.ts";

type Search = Exclude<Parameters<typeof client.audit.search.query>[0], void>;
type Found = Outputs["audit"]["search"]["items"][number];

const limit = 30;

/** It holds still while it is read, and takes in new records only when asked. */
export function Results({ search }: { search: Search }) {
  const pages = usePages();
  const query = useQuery(trpc.audit.search.queryOptions({ ...search, limit, cursor: pages.cursor }));
  const refresh = (
    <button type="button" onClick={() => (pages.cursor ? pages.setTrail([]) : query.refetch())}>
      Show newest
    </button>
  );
  return (
    <Section title="Records" aside={refresh}>
      <Loaded query={query}>
        {({ items, nextCursor, searchedTo }) => (
          <>
            {items.length === 0 ? (
              <Empty
                title={
                  nextCursor === null && !pages.cursor ? "No record matches" : "No match in this stretch"
                }
              />
            ) : (
              <ol className="card audit-records">
                {items.map((found) => (
                  <Record key={found.position} {...found} />
                ))}
              </ol>
            )}
            {searchedTo !== null && items.length < limit && (
              <p className="aside-note">Searched back to {moment(searchedTo)}. Choose Older to go on.</p>
            )}
            <Pager pages={pages} next={nextCursor} />
          </>
        )}
      </Loaded>
    </Section>
  );
}

function Record({ position, receivedAt, record }: Found) {
  const { kind, data, actor, cell, episode, trace } = record;
  return (
    <li>
      <Expands
        clipped
        summary={
          <>
            <strong>{kind}</strong> <span className="muted">{brief(data).slice(0, 200)}</span>
          </>
        }
      >
        {() => <pre>{json(record)}</pre>}
      </Expands>
      <p className="audit-about muted">
        <span>#{position}</span>
        <time>{moment(receivedAt)}</time>
        <Link href={`${routes.audit}?actor=${encodeURIComponent(actor)}`}>
          {actor.replace(/^(program|job|schedule):(.{8}).*/, "$1:$2")}
        </Link>
        {cell && <span>on {cell}</span>}
        {episode && <Link href={routes.episode(episode)}>Episode {shortId(episode)}</Link>}
        <Link href={`${routes.audit}?trace=${trace}`}>Same trace</Link>
      </p>
    </li>
  );
}
