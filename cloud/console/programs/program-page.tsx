"use client";

import { useQuery } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import { lazy, Suspense } from "react";
import { trpc } from "../api/trpc.ts";
import { PageHead, Section } from "../parts/layout.tsx";
import { LoadedPage, Loading } from "../parts/states.tsx";
import { SourceListing } from "../source/source-diff.tsx";
import { CopyProgram, DeployLink, type Opened } from "./actions.tsx";
import { Versions } from "./versions.tsx";

const GraphPage = lazy(() => import("./graph-page.tsx"));

export function ProgramPage() {
  const address = useSearchParams();
  const name = address.get("name") ?? "";
  const asked = address.get("version");
  const version = asked === null ? undefined : asked === "shipped" ? null : Number(asked);
  // Read once for each visit: the editor owns the files from then on.
  const query = useQuery(
    trpc.programs.open.queryOptions({ name, version }, { staleTime: "static", gcTime: 0 }),
  );
  return (
    <LoadedPage title={name || "Program"} query={query}>
      {(opened) =>
        opened.kind === "graph" ? (
          <Suspense fallback={<Loading />}>
            <GraphPage key={`${name} ${asked}`} opened={opened} isPinned={asked !== null} />
          </Suspense>
        ) : (
          <ControllerPage opened={opened} />
        )
      }
    </LoadedPage>
  );
}

function ControllerPage({ opened }: { opened: Opened }) {
  const { name, version, files, declaration } = opened;
  return (
    <>
      <PageHead
        title={name}
        about={`${version ? `Version ${version}` : "Shipped"}. ${declaration.description ?? ""}`}
      >
        <DeployLink name={name} version={version} />
        <CopyProgram opened={opened} />
      </PageHead>
      <Section title="Source">
        <SourceListing files={files} />
      </Section>
      <Versions name={name} open={version} />
    </>
  );
}
