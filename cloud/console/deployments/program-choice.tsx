import { graphFile } from "@cellwright/protocol/graph/format";
import type { Declaration, Params } from "@cellwright/protocol/programs/declaration";
import { type ReactNode, useState } from "react";
import { Field, Fold, Picker, Select } from "../parts/form.tsx";
import { count } from "../parts/format.ts";
import { Problem } from "../parts/states.tsx";
import { useStoredProgram } from "../programs/queries.ts";
import type { Catalogue } from "./use-catalogue.ts";

/** A program to choose, with its parameters: the fields, and how to read them. `ready` once its source is here. */
export function useProgramChoice(label: string, programs: Catalogue["programs"]) {
  const [program, choose] = useState(programs[0]);
  const stored = useStoredProgram(program?.files ? undefined : program?.hash);
  const { files, declaration } = stored.data ?? program ?? {};
  const declared = Object.entries(declaration?.params ?? {});
  const picker = <Picker label={label} options={programs} onPick={choose} hint={declaration?.description} />;
  return {
    ready: files !== undefined,
    isGraph: files !== undefined && graphFile in files,
    read: (form: FormData) => ({
      name: program?.name ?? "",
      files,
      params: Object.fromEntries(declared.map(([name]) => [name, String(form.get(`${label}.${name}`))])),
    }),
    /** `beside` are other fields, to share the picker's row. */
    fields: (beside?: ReactNode) => (
      <div className="form-part">
        {beside ? (
          <div className="fields">
            {picker}
            {beside}
          </div>
        ) : (
          picker
        )}
        <Problem error={stored.error} />
        {declared.length > 0 && (
          <Fold title={count(declared.length, "parameter")}>
            <div className="fields" key={program?.label}>
              {declared.map(([name, param]) => (
                <ParamField key={name} {...{ name, param }} group={label} value={program?.params[name]} />
              ))}
            </div>
          </Fold>
        )}
      </div>
    ),
  };
}

interface ParamFieldProps {
  name: string;
  /** It is submitted as `group.name`. */
  group: string;
  param: Declaration["params"][string];
  value: Params[string] | undefined;
}

/** It submits text, which the cloud reads as the declared type. */
function ParamField({ name, group, param, value = param.default }: ParamFieldProps) {
  const { description: hint, min, max } = param;
  const field = { label: name, hint, name: `${group}.${name}`, defaultValue: String(value) };
  const choices = param.choices ?? (typeof value === "boolean" ? [true, false] : undefined);
  const numeric = typeof value === "number" && { type: "number", step: "any", min, max, required: true };
  if (!choices) return <Field {...field} {...numeric} />;
  return (
    <Select {...field}>
      {choices.map(String).map((choice) => (
        <option key={choice} value={choice}>
          {choice}
        </option>
      ))}
    </Select>
  );
}
