import type { ReactNode } from "react";
import { failureOf } from "../api/trpc.ts";
import { PageHead } from "./layout.tsx";

export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

/** The cloud's messages put commands between backticks. */
export function withCode(text: string) {
  return [...text.matchAll(/`([^`]+)`|[^`]+|`/g)].map(({ 0: piece, 1: command, index }) =>
    command ? <code key={index}>{command}</code> : piece,
  );
}

export function Problem({ error }: { error: unknown }) {
  if (!error) return null;
  return (
    <p className="problem" role="alert">
      {withCode(failureOf(error).message)}
    </p>
  );
}

export function Loading() {
  return (
    <p className="loading" role="status">
      Loading…
    </p>
  );
}

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: unknown; refetch(): unknown };
  children(data: Data): ReactNode;
}

/** A query's data, or why there is none. Data that could not be refreshed stays, under the reason. */
export function Loaded<Data>({ query: { data, error, refetch }, children }: LoadedProps<Data>) {
  if (data !== undefined) {
    // The shell already says so when the cloud is away.
    const unexplained = error && failureOf(error).code !== "offline" ? error : null;
    return (
      <>
        <Problem error={unexplained} />
        {children(data)}
      </>
    );
  }
  if (!error) return <Loading />;
  return (
    <div className="empty">
      <strong role="alert">{withCode(failureOf(error).message)}</strong>
      <button type="button" onClick={() => refetch()}>
        Try again
      </button>
    </div>
  );
}

/** A page about one thing, which draws its own heading. `title` stands in until that has loaded. */
export function LoadedPage<Data>({ title, ...loaded }: LoadedProps<Data> & { title: string }) {
  return (
    <>
      {loaded.query.data === undefined && <PageHead title={title} />}
      <Loaded {...loaded} />
    </>
  );
}
