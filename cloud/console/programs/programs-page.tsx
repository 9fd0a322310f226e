"use client";

import { graphFile, printGraph } from "@cellwright/protocol/graph/format";
import { useQuery } from "@tanstack/react-query";
import { type Outputs, trpc } from "../api/trpc.ts";
import { Ago } from "../parts/ago.tsx";
import { Badge } from "../parts/badge.tsx";
import { count, nameOf } from "../parts/format.ts";
import { PageHead, Section } from "../parts/layout.tsx";
import { useFirst } from "../parts/pager.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { Link } from "../shell/link.tsx";
import { routes } from "../shell/routes.ts";
import { DeployLink, NewProgram } from "./actions.tsx";

type Listed = Outputs["programs"]["list"][number];

const blank = {
  files: { [graphFile]: printGraph({ version: 1, budget: 1000, nodes: {}, wires: [] }) },
  layout: {},
};
const kinds = { graph: "Graph", typescript: "TypeScript", python: "Python" };

export function ProgramsPage() {
  const query = useQuery(trpc.programs.list.queryOptions());
  return (
    <>
      <PageHead title="Programs">
        <NewProgram
          label="New graph"
          title="New graph"
          message="Start an empty graph"
          content={blank}
          isPrimary
        />
      </PageHead>
      <Loaded query={query}>
        {(programs) => (
          <>
            <Shelf title="Saved" programs={programs.filter(({ version }) => version !== null)} />
            <Shelf title="Shipped" programs={programs.filter(({ version }) => version === null)} />
          </>
        )}
      </Loaded>
    </>
  );
}

function Shelf({ title, programs }: { title: string; programs: Listed[] }) {
  const { shown, more } = useFirst(programs, 50);
  return (
    <Section title={title}>
      {programs.length === 0 ? (
        <Empty title="None yet">Start a new graph, or open a shipped program and copy it.</Empty>
      ) : (
        <ul className="card listing">
          {shown.map(({ name, version, kind, description, problems, actor, at }) => (
            <li key={name}>
              <div>
                <span className="row">
                  <Link href={routes.program(name, version === null ? null : undefined)}>
                    <strong>{name}</strong>
                  </Link>
                  <span className="muted small">
                    {kinds[kind]}
                    {at !== null && (
                      <>
                        {` · Version ${version} by ${nameOf(actor)} · `}
                        <Ago at={at} />
                      </>
                    )}
                  </span>
                  {problems > 0 && <Badge tone="stop" label={count(problems, "problem")} />}
                </span>
                <small>{description}</small>
              </div>
              {problems === 0 && <DeployLink name={name} version={version} />}
            </li>
          ))}
        </ul>
      )}
      {more}
    </Section>
  );
}
