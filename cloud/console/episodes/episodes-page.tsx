"use client";

import { outcomes } from "@cellwright/protocol/record/events";
import { Field, Options, Select } from "../parts/form.tsx";
import { PageHead } from "../parts/layout.tsx";
import { CellFilter } from "./cell-filter.tsx";
import { DownloadCsv } from "./downloads.tsx";
import { statuses } from "./episode-status.ts";
import { Filters, useFilters } from "./filters.tsx";
import { type EpisodeFilter, EpisodeGallery } from "./gallery.tsx";

const outcomeLabels = Object.fromEntries(outcomes.map((outcome) => [outcome, statuses[outcome].label]));

export function EpisodesPage() {
  const { values, key } = useFilters();
  const { cell, task, program, deployment } = values;
  const filter = { cell, task, program, deployment, outcome: values.outcome as EpisodeFilter["outcome"] };
  return (
    <>
      <PageHead title="Episodes">
        <DownloadCsv key={key} filter={filter} />
      </PageHead>
      <Filters action="Filter">
        <Select label="Outcome" name="outcome">
          <Options options={{ "": "Any", ...outcomeLabels }} />
        </Select>
        <CellFilter />
        <Field label="Task" name="task" placeholder="Any" />
        <Field label="Program" name="program" placeholder="Name or hash" />
        <Field label="Deployment" name="deployment" placeholder="Whole id" />
      </Filters>
      <EpisodeGallery key={key} {...filter} limit={24} paged />
    </>
  );
}
