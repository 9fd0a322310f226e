import { useQuery } from "@tanstack/react-query";
import { useId, useState } from "react";
import { failureOf, trpc } from "../api/trpc.ts";
import { Field } from "../parts/form.tsx";
import { Choices } from "../parts/layout.tsx";

const timings = { now: "Now", at: "At a time", cron: "On a schedule" };
export type Timing = keyof typeof timings;

const ownZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** A moment as the clocks of a zone show it. */
export const inZone = (at: number, timeZone: string) =>
  new Date(at).toLocaleString(undefined, {
    timeZone,
    weekday: "short",
    year: "numeric",
    month: "short",
    day: "numeric",
    hour: "2-digit",
    minute: "2-digit",
  });

export function TimingFields({ timing, onChange }: { timing: Timing; onChange(timing: Timing): void }) {
  return (
    <div className="form-part">
      <div className="row spread">
        <h2>When</h2>
        <Choices label="When" options={timings} value={timing} onChange={onChange} />
      </div>
      {timing === "at" && <StartField />}
      {timing === "cron" && <CronFields />}
    </div>
  );
}

function StartField() {
  const [past, setPast] = useState(false);
  return (
    <div className="fields">
      <Field
        label="Start at"
        hint={past ? "That time has passed, so it starts at once." : `In your time zone, ${ownZone()}.`}
        name="at"
        type="datetime-local"
        required
        onChange={(event) => setPast(Date.parse(event.target.value) < Date.now())}
      />
    </div>
  );
}

function CronFields() {
  const [cron, setCron] = useState("0 22 * * MON-FRI");
  const [tz, setTz] = useState(ownZone);
  const zones = useId();
  const enabled = cron.trim() !== "" && tz !== "";
  const preview = useQuery(trpc.deployments.schedules.preview.queryOptions({ cron, tz }, { enabled }));
  return (
    <div className="fields">
      <div className="stack">
        <Field
          label="Cron line"
          hint="Minute, hour, day, month and weekday, or a name such as @daily."
          name="cron"
          required
          value={cron}
          onChange={(event) => setCron(event.target.value)}
        />
        <Field
          label="Time zone"
          name="tz"
          required
          list={zones}
          value={tz}
          onChange={(event) => setTz(event.target.value)}
        />
        <datalist id={zones}>
          {Intl.supportedValuesOf("timeZone").map((zone) => (
            <option key={zone} value={zone} />
          ))}
        </datalist>
      </div>
      <div className="aside-note firings" aria-live="polite">
        <strong>Next firings</strong>
        {preview.error ? (
          <p>{failureOf(preview.error).message}</p>
        ) : (
          <ol aria-label="Next firings">
            {preview.data?.map((at) => (
              <li key={at}>{inZone(at, tz)}</li>
            ))}
          </ol>
        )}
      </div>
    </div>
  );
}
