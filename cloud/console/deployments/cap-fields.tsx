import type { ComponentProps } from "react";
import { Field } from "../parts/form.tsx";

type Cap = ComponentProps<typeof Field>;

export const promptsCap = {
  name: "prompts",
  label: "Most prompts",
  hint: "Resets and verdicts asked of operators.",
} as const;

export function CapField(cap: Cap) {
  return <Field type="number" min={0} {...cap} />;
}

/** A lab job's caps. One that has a default cannot be left empty. */
export function CapFields({ caps }: { caps: readonly Cap[] }) {
  return (
    <div className="form-part">
      <h2>Caps</h2>
      <div className="fields">
        {caps.map((cap) => (
          <CapField key={cap.name} {...cap} required={"defaultValue" in cap} />
        ))}
      </div>
    </div>
  );
}
