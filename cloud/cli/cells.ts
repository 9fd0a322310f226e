import { pairs, report, table } from "@cellwright/host/command";
import { CellwrightError } from "@cellwright/protocol/errors";
import type { Cell } from "../fleet/views.ts";
import { withCloud } from "./session.ts";
import { iso, listText, warn } from "./text.ts";

const describeHold = ({ id, by, reason, confirmed }: Cell["holds"][number]) =>
  `${confirmed ? "hold" : "UNCONFIRMED hold"} ${id} by ${by}${reason && `: ${reason}`}`;

/** The holds that arming clears. Only an operator's answer clears a reset's. */
const stops = ({ holds }: Cell) => holds.filter(({ kind }) => kind !== "reset");

const describeLabels = (labels: Cell["labels"]) =>
  Object.entries(labels)
    .map(([name, value]) => `${name}=${value}`)
    .join(",") || "-";

function describeState({ state, episode }: Cell): string {
  if (state === "hand") return `driven by ${episode?.hand}`;
  return state === "waiting" ? "waiting for a reset" : state;
}

export async function list(): Promise<void> {
  const cells = await withCloud(({ api }) => api.cells.list.query());
  const rows = cells.map((cell) => [
    cell.id,
    describeState(cell),
    cell.armed ? "armed" : "-",
    cell.profileName ?? "-",
    describeLabels(cell.labels),
    [...stops(cell).map(describeHold), ...cell.problems.map(({ message }) => message)]
      .join(" ")
      .replace(/\s+/g, " "),
  ]);
  const heading = ["CELL", "STATE", "ARMED", "PROFILE", "LABELS", "NOTES"];
  const hint = cells.some(({ problems }) => problems.length > 0)
    ? "\nFor remedies: cellwright cells show NAME"
    : "";
  const empty = "No cell is enrolled. Add one with: cellwright cells add NAME";
  report(cells, listText([heading, ...rows], empty) + hint);
}

export async function show(name: string): Promise<void> {
  const cell = await withCloud(({ api }) => api.cells.get.query({ cell: name }));
  const { health, drained, lastSeenAt } = cell;

  const cameras = Object.entries(health?.cameras ?? {}).map(([role, fault]) => {
    const stream = health?.streams?.[role];
    const rate = stream ? ` (${stream.hertz} Hz, ${stream.ageSeconds} s old)` : "";
    return `${role} ${fault === null ? `ok${rate}` : "FAILED"}`;
  });
  const facts = {
    State: describeState(cell),
    Labels: describeLabels(cell.labels),
    Profile: cell.profileName,
    Software: cell.software,
    Protocol: cell.protocol,
    Drained: drained && `by ${drained.by} at ${iso(drained.at)} ${drained.reason}`,
    "Last heard":
      lastSeenAt === null ? "never" : `${iso(lastSeenAt)} from ${cell.machine} at ${cell.address}`,
    Certificate: !cell.revoked && `until ${iso(cell.certificateExpiresAt)}`,
    Cameras: cameras.join(", "),
    Disk: health && `${(health.diskFreeBytes / 1e9).toFixed(1)} GB free`,
    Clock: health && `${health.clockSkewSeconds.toFixed(1)} s from the cloud's`,
    "Unsent frames": health && String(health.unsentFrames),
  };
  const rows = Object.entries(facts).flatMap(([fact, value]) => (value ? [[fact, value]] : []));
  const problems = cell.problems.map(
    ({ severity, message, remedy }) => `${severity}: ${message}\n  ${remedy}`,
  );
  report(cell, [table([["Cell", name], ...rows]), ...cell.holds.map(describeHold), ...problems].join("\n"));
}

interface AddOptions {
  seconds?: number;
  replace?: boolean;
  label?: Record<string, string>;
  host?: string;
}

/** Only the command goes to standard output. */
export async function add(cell: string, { label: labels, ...options }: AddOptions): Promise<void> {
  const invitation = await withCloud(({ api }) => api.cells.add.mutate({ cell, labels, ...options }));
  const until = new Date(invitation.expiresAt).toLocaleString();
  if (invitation.warning) warn(invitation.warning);
  if (process.stdout.isTTY)
    console.error(`Run this on the robot PC by ${until}, with its profile for PROFILE:`);
  report(invitation, invitation.command);
}

export async function label(cell: string, given: string[], { remove }: { remove?: string[] }): Promise<void> {
  const set = Object.assign({}, ...given.map((pair) => pairs(pair)));
  const view = await withCloud(({ api }) => api.cells.label.mutate({ cell, set, remove }));
  report(view, `${cell}: ${describeLabels(view.labels)}`);
}

export async function drain(cell: string, { reason }: { reason?: string }): Promise<void> {
  const view = await withCloud(({ api }) => api.cells.drain.mutate({ cell, reason }));
  const finishing = view.episode ? " Its present episode will finish." : "";
  report(view, `${cell} takes no new work.${finishing} Undo it with: cellwright cells undrain ${cell}`);
}

export async function undrain(cell: string): Promise<void> {
  const view = await withCloud(({ api }) => api.cells.undrain.mutate({ cell }));
  report(view, `${cell} is no longer drained. Its state: ${describeState(view)}.`);
}

export async function confirm(named: string[], { all = false }: { all?: boolean }): Promise<void> {
  if (all === named.length > 0) throw new CellwrightError("invalid_input", "Name the cells, or give --all.");
  const confirmed = await withCloud(async ({ api }) => {
    const waiting = (await api.cells.list.query())
      .filter(({ unconfirmed }) => unconfirmed)
      .map(({ id }) => id);
    for (const cell of all ? waiting : named) await api.cells.confirm.mutate({ cell });
    return waiting.filter((cell) => all || named.includes(cell));
  });
  const done = `Confirmed ${confirmed.join(", ")}. What the cloud lacks is now sent again.`;
  report({ confirmed }, confirmed.length > 0 ? done : "No such cell waits to be confirmed.");
}

export async function revoke(cell: string, { reason }: { reason?: string }): Promise<void> {
  const view = await withCloud(({ api }) => api.cells.revoke.mutate({ cell, reason }));
  report(
    view,
    `${cell} is revoked and cut off. The cloud can no longer tell whether its arm has stopped: check at the cell.`,
  );
}

export async function hold(cell: string, { reason }: { reason?: string }): Promise<void> {
  const held = await withCloud(({ api }) => api.cells.hold.mutate({ cell, reason }));
  if (!held.confirmed) {
    const doubt = `${cell} has NOT confirmed the hold, and may be moving. The cloud repeats it until it does.`;
    throw new CellwrightError("unknown_outcome", doubt, held);
  }
  report(held, `${cell} is held. Re-arm it with: cellwright arm ${cell} --clear ${held.id}`);
}

export async function arm(cell: string, options: { clear?: string[]; seconds?: number }): Promise<void> {
  const { armed, cleared } = await withCloud(async ({ api }) => {
    // The cell refuses if another hold arrives between this look and the request.
    const holds = stops(await api.cells.get.query({ cell }));
    const clears = options.clear ?? holds.map(({ id }) => id);
    const armed = await api.cells.arm.mutate({ cell, clears, seconds: options.seconds });
    return { armed, cleared: holds.filter(({ id }) => clears.includes(id)) };
  });
  const waits = armed.state === "waiting" ? ", and stays still until an operator has reset it" : "";
  report(
    armed,
    [`${cell} is armed${waits}.`, ...cleared.map((each) => `Cleared ${describeHold(each)}`)].join("\n"),
  );
}
