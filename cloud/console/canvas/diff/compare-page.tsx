"use client";

import { useQuery } from "@tanstack/react-query";
import { useRouter, useSearchParams } from "next/navigation";
import { trpc } from "../../api/trpc.ts";
import { Select } from "../../parts/form.tsx";
import { PageHead } from "../../parts/layout.tsx";
import { Empty, Loaded } from "../../parts/states.tsx";
import { Link } from "../../shell/link.tsx";
import { routes } from "../../shell/routes.ts";
import { ProgramDiff } from "./program-diff.tsx";
import "./diff.css";

export function ComparePage() {
  const [address, router] = [useSearchParams(), useRouter()];
  const name = address.get("name") ?? "";
  const asked = { from: Number(address.get("from")), to: Number(address.get("to")) };
  const query = useQuery(trpc.programs.versions.queryOptions({ name, limit: 1000 }));
  const [from, to] = [asked.from, asked.to].map((wanted) =>
    query.data?.find(({ version }) => version === wanted),
  );

  function choose(side: keyof typeof asked, version: string) {
    const chosen = { ...asked, [side]: Number(version) };
    router.replace(routes.compare(name, chosen.from, chosen.to));
  }

  return (
    <>
      <PageHead title={`Changes to ${name}`} about={to?.message && `Version ${to.version}: ${to.message}`}>
        <div className="row version-pair">
          {(["from", "to"] as const).map((side) => (
            <Select
              key={side}
              label={side === "from" ? "From" : "To"}
              value={asked[side]}
              onChange={({ target }) => choose(side, target.value)}
            >
              {query.data?.map(({ version }) => (
                <option key={version} value={version}>
                  Version {version}
                </option>
              ))}
            </Select>
          ))}
          <Link className="button" href={routes.program(name)}>
            Open the program
          </Link>
        </div>
      </PageHead>
      <Loaded query={query}>
        {() =>
          from && to ? (
            <ProgramDiff from={from.hash} to={to.hash} />
          ) : (
            <Empty title={`${name} has no version ${from ? asked.to : asked.from}`} />
          )
        }
      </Loaded>
    </>
  );
}
