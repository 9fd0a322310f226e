import { report, table } from "@cellwright/host/command";
import { calibrationName, residualRows, worstResidualMm } from "@cellwright/protocol/cells/calibration";
import { withCloud } from "./session.ts";
import { iso, type Paging, pageText } from "./text.ts";

export async function list(cell: string, paging: Paging): Promise<void> {
  const page = await withCloud(({ api }) => api.calibrations.list.query({ cell, ...paging }));
  const rows = page.items.map(({ number, hash, report: made, refusal, inUse, actor, at }) => [
    number && hash ? calibrationName({ number, hash }) : "-",
    iso(made?.madeAt ?? at),
    made?.by ?? actor,
    made ? `${worstResidualMm(made).toFixed(2)} mm` : "-",
    refusal ? `refused: ${refusal.message}` : inUse ? "in use" : "",
  ]);
  const heading = ["CALIBRATION", "MADE", "BY", "RESIDUAL", "STATE"];
  const current = page.inUse?.report
    ? `${cell} uses calibration ${page.inUse.number}.\n${table(residualRows(page.inUse.report))}`
    : `${cell} uses its profile's camera poses. To calibrate it, run \`cellwright-edge calibrate\` at the cell.`;
  report(
    page,
    [current, ...(rows.length ? [pageText([heading, ...rows], page.nextCursor)] : [])].join("\n\n"),
  );
}
