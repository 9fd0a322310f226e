import { useSearchParams } from "next/navigation";
import { type ReactNode, useEffect, useRef } from "react";
import "./filters.css";

/** The page's filters, which live in its address so that a search can be shared. Blank ones are absent. */
export function useFilters() {
  const params = useSearchParams();
  const values: Record<string, string | undefined> = Object.fromEntries(
    [...params].filter(([, value]) => value),
  );
  return { values, key: params.toString() };
}

function apply(form: HTMLFormElement | undefined): void {
  const given = [...new FormData(form)].map(([name, value]) => [name, String(value).trim()]);
  const query = new URLSearchParams(given.filter(([, value]) => value)).toString();
  history.pushState(null, "", query ? `?${query}` : location.pathname);
}

/** A form whose named fields are the page's filters. */
export function Filters({ action, children }: { action: string; children: ReactNode }) {
  const { key } = useFilters();
  const form = useRef<HTMLFormElement>(null);
  // Follows Back, Clear and links without remounting, which would lose the focus.
  useEffect(() => {
    const params = new URLSearchParams(key);
    for (const field of form.current?.querySelectorAll<HTMLInputElement>("[name]") ?? []) {
      field.value = params.get(field.name) ?? "";
    }
  }, [key]);
  return (
    <search>
      <form
        ref={form}
        className="card filter-form"
        onSubmit={(event) => {
          event.preventDefault();
          apply(event.currentTarget);
        }}
        onChange={(event) => event.target instanceof HTMLSelectElement && event.currentTarget.requestSubmit()}
      >
        {children}
        <div className="row">
          <button type="submit">{action}</button>
          {key && (
            <button type="button" onClick={() => apply(undefined)}>
              Clear
            </button>
          )}
        </div>
      </form>
    </search>
  );
}
