import { useQuery } from "@tanstack/react-query";
import type { ComponentType, ReactNode } from "react";
import { trpc } from "../api/trpc.ts";
import { Ago } from "../parts/ago.tsx";
import { Section } from "../parts/layout.tsx";
import { Pager, usePages } from "../parts/pager.tsx";
import { Empty, Loaded, withCode } from "../parts/states.tsx";
import { Link } from "../shell/link.tsx";
import { JobBadge } from "./progress.tsx";

interface JobsProps<Job> {
  title: string;
  /** Its list is fetched again when this changes. */
  router: "deployments" | "searches" | "explorations" | "comparisons";
  read(page: { limit: number; cursor?: number }): Promise<{ items: Job[]; nextCursor: number | null }>;
  row: ComponentType<Job>;
  limit?: number;
  /** What such a job is, for when there is none. */
  children: ReactNode;
}

export function Jobs<Job extends { id: string }>({
  title,
  router,
  read,
  row: Row,
  limit = 8,
  children,
}: JobsProps<Job>) {
  const pages = usePages();
  const page = { limit, cursor: pages.cursor };
  const query = useQuery({
    queryKey: [...trpc[router].pathKey(), "page", page],
    queryFn: () => read(page),
  });
  return (
    <Section title={title}>
      <Loaded query={query}>
        {({ items, nextCursor }) =>
          items.length === 0 ? (
            <Empty title={`No ${router} yet`}>{children}</Empty>
          ) : (
            <>
              <ul className="stack">
                {items.map((job) => (
                  <Row key={job.id} {...job} />
                ))}
              </ul>
              <Pager pages={pages} next={nextCursor} />
            </>
          )
        }
      </Loaded>
    </Section>
  );
}

interface JobRowProps {
  job: { state: string; status: string; createdAt: number };
  href: string;
  title: string;
  /** Those that do not apply are left out. */
  facts: (string | false | null | undefined)[];
  remark: string | null | undefined;
  /** Two gauges. */
  children: ReactNode;
}

export function JobRow({ job, href, title, facts, remark, children }: JobRowProps) {
  return (
    <li>
      <Link className="card deployment" href={href}>
        <div className="deployment-name">
          <span className="row">
            <strong>{title}</strong>
            <JobBadge {...job} />
          </span>
          <span className="muted small">
            {facts.filter(Boolean).join(" · ")} · <Ago at={job.createdAt} />
          </span>
        </div>
        {children}
        {remark && <span className="remark small">{withCode(remark)}</span>}
      </Link>
    </li>
  );
}
