import { useId } from "react";
import { useCells } from "../fleet/use-cells.ts";
import { Field } from "../parts/form.tsx";

/** A cell's name, typed or picked, since a fleet may be too large for a plain list. */
export function CellFilter() {
  const list = useId();
  return (
    <>
      <Field label="Cell" name="cell" list={list} placeholder="Any" />
      <datalist id={list}>
        {useCells().cells.map(({ id }) => (
          <option key={id} value={id} />
        ))}
      </datalist>
    </>
  );
}
