import { type Allowance, usualSpend } from "@cellwright/protocol/models/settings";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { trpc } from "../api/trpc.ts";
import { Field, Fold, Tick } from "../parts/form.tsx";
import { Problem } from "../parts/states.tsx";
import { Link } from "../shell/link.tsx";
import { routes } from "../shell/routes.ts";

interface ModelFieldsProps {
  earlier?: Allowance;
  /** The form has a cap on spend of its own. */
  capped?: boolean;
}

/** The fields that `allowanceOf` reads. Nothing is allowed until it is ticked, and the first ticked is the default. */
export function ModelFields({ earlier, capped = false }: ModelFieldsProps) {
  const { data: models, error } = useQuery(trpc.models.list.queryOptions());
  const [allowed, allow] = useState(earlier?.names ?? []);
  const names = new Set([...(models ?? []).map(({ name }) => name), ...(earlier?.names ?? [])]);
  return (
    <Fold title={`Models: ${allowed.join(", ") || "none allowed"}`} open={earlier !== undefined}>
      <div className="stack">
        <Problem error={error} />
        {models && names.size === 0 && (
          <small>
            There is none yet. An admin adds them in <Link href={routes.settings}>Settings</Link>.
          </small>
        )}
        <div className="row">
          {[...names].map((name) => (
            <Tick
              key={name}
              label={name}
              checked={allowed.includes(name)}
              onChange={({ target }) =>
                allow(target.checked ? [...allowed, name] : allowed.filter((each) => each !== name))
              }
            />
          ))}
        </div>
        {allowed.map((name) => (
          <input key={name} type="hidden" name="model" value={name} />
        ))}
        {allowed.length > 0 && !capped && (
          <div className="fields">
            <Field
              label="Most spend"
              hint="US dollars, in all. The first model that you tick is the default."
              name="spend"
              type="number"
              min={0}
              step="any"
              required
              defaultValue={earlier?.spend ?? usualSpend}
            />
          </div>
        )}
      </div>
    </Fold>
  );
}
