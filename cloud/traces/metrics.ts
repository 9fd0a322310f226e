import { setImmediate } from "node:timers/promises";
import { OTLPMetricExporter as JsonExporter } from "@opentelemetry/exporter-metrics-otlp-http";
import { OTLPMetricExporter as ProtobufExporter } from "@opentelemetry/exporter-metrics-otlp-proto";
import { MeterProvider, PeriodicExportingMetricReader } from "@opentelemetry/sdk-metrics";
import { and, gt, inArray, lte, sql } from "drizzle-orm";
import { entries } from "../ledger/tables.ts";
import { prepared } from "../store/connect.ts";
import { countedKinds, countRecords } from "./counts.ts";
import { observeState } from "./gauges.ts";
import { cloudResource, outageLog, scope } from "./resource.ts";
import type { SignalSettings } from "./settings.ts";
import type { TelemetryParts } from "./telemetry.ts";

/** Entries that are read in one turn of the event loop. */
const stride = 1000;
const longestPauseMs = 1000;

const countedBetween = prepared((db) => {
  const { position, text } = entries;
  const between = and(gt(position, sql.placeholder("after")), lte(position, sql.placeholder("upTo")));
  const counted = inArray(sql`+${entries.kind}`, countedKinds);
  return db.select({ text }).from(entries).where(and(between, counted)).orderBy(position);
});

/** Counts what enters the ledger from now on, behind ingestion rather than in it, and exports on a timer. */
export function startMetrics(parts: TelemetryParts, { protocol, intervalMs }: SignalSettings) {
  const { core } = parts;
  const exporter = protocol === "http/json" ? new JsonExporter() : new ProtobufExporter();
  // The reader tells only the SDK's own silent logger of a failure.
  const [send, report] = [exporter.export.bind(exporter), outageLog(core.log, "metrics")];
  exporter.export = (metrics, done) =>
    send(metrics, (result) => {
      report(result.error);
      done(result);
    });
  const reader = new PeriodicExportingMetricReader({ exporter, exportIntervalMillis: intervalMs });
  const provider = new MeterProvider({ resource: cloudResource(), readers: [reader] });
  const meter = provider.getMeter(scope.name, scope.version);
  const count = countRecords(meter);
  observeState(meter, parts);

  let after = core.ledger.size;
  let stopped = false;
  async function follow(): Promise<void> {
    while (!stopped) {
      const upTo = Math.min(core.ledger.size, after + stride);
      if (upTo === after) return;
      const rows = countedBetween(core.store.db).all({ after, upTo });
      after = upTo;
      for (const { text } of rows) count(JSON.parse(text));
      await setImmediate();
    }
  }
  const timer = setInterval(
    () => core.background("Counting metrics", follow()),
    Math.min(intervalMs, longestPauseMs),
  );
  timer.unref();

  return {
    async finish(): Promise<void> {
      clearInterval(timer);
      await follow().finally(() => provider.shutdown());
    },
    stop(): void {
      stopped = true;
    },
  };
}
