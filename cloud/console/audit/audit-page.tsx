"use client";

import { useQuery } from "@tanstack/react-query";
import { trpc } from "../api/trpc.ts";
import { CellFilter } from "../episodes/cell-filter.tsx";
import { Filters, useFilters } from "../episodes/filters.tsx";
import { Field, Fold, Options, Select } from "../parts/form.tsx";
import { moment } from "../parts/format.ts";
import { Facts, PageHead, Section } from "../parts/layout.tsx";
import { Loaded } from "../parts/states.tsx";
import { Results } from "./results.tsx";
import "./audit.css";

const time = (text: string | undefined) => (text ? Date.parse(text) : undefined);
const anId = { placeholder: "Whole id", pattern: "\\s*[0-9a-f]{32}\\s*", title: "32 hex digits" };

export function AuditPage() {
  const { values, key } = useFilters();
  const { text, actor, people, cell, kind, episode, trace, since, until } = values;
  const search = {
    ...{ text, cell, kind, episode, trace, since: time(since), until: time(until) },
    actor: actor && (actor.includes(":") ? actor : `person:${actor}`),
    people: people ? true : undefined,
  };
  return (
    <>
      <PageHead
        title="Audit"
        about="Everything that each cell recorded, and every act of a person or the cloud."
      />
      <Filters action="Search">
        <Field label="Text" name="text" maxLength={200} placeholder="Any words" />
        <Select label="Done by" name="people">
          <Options options={{ "": "Any", true: "People" }} />
        </Select>
        <Field label="Actor" name="actor" placeholder="ada, cell:sim-1" />
        <CellFilter />
        <Field label="Kind" name="kind" placeholder="Such as cell.held" />
        <Fold title="Episode, trace and time" open={Boolean(episode ?? trace ?? since ?? until)}>
          <div className="audit-rare">
            <Field label="Episode" name="episode" {...anId} />
            <Field label="Trace" name="trace" {...anId} />
            <Field label="Since" name="since" type="datetime-local" />
            <Field label="Until" name="until" type="datetime-local" />
          </div>
        </Fold>
      </Filters>
      <div className="with-aside">
        <Results key={key} search={search} />
        <div className="audit-aside">
          <Head />
          <Verifying />
        </div>
      </div>
    </>
  );
}

function Head() {
  const query = useQuery({ ...trpc.audit.head.queryOptions(), refetchInterval: 30_000 });
  return (
    <Section title="Signed head">
      <Loaded query={query}>
        {(head) => (
          <Facts
            facts={{
              Records: head.size.toLocaleString("en"),
              Signed: moment(head.at),
              Root: <code>{head.root}</code>,
              "Key fingerprint": <code>{head.fingerprint}</code>,
              "For verifying later": (
                <a
                  download={`cloud-${head.size}.heads`}
                  href={`data:application/json,${encodeURIComponent(JSON.stringify(head))}`}
                >
                  Save this head
                </a>
              ),
            }}
          />
        )}
      </Loaded>
    </Section>
  );
}

function Verifying() {
  return (
    <Section title="Export and verify">
      <Facts
        facts={{
          "1. On a robot PC, collect the heads that it kept": (
            <code>cellwright-edge heads --out arm-1.heads</code>
          ),
          "2. Export the ledger": <code>cellwright audit export ledger.jsonl</code>,
          "3. Verify it, on any machine": (
            <code>cellwright audit verify ledger.jsonl --head arm-1.heads</code>
          ),
        }}
      />
      <small>
        This page shows what the cloud says. Only verifying against a head kept elsewhere proves it.
      </small>
    </Section>
  );
}
