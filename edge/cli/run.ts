import { report, untilStopped } from "@cellwright/host/command";
import { claimFolder } from "@cellwright/host/data-folder";
import { type Log, standardLog } from "@cellwright/host/log";
import { CellwrightError } from "@cellwright/protocol/errors";
import { decodeToken } from "@cellwright/protocol/messages/enrolment";
import { sha256 } from "@cellwright/protocol/record/signing";
import { Shelf, shelfFolder } from "../calibration/shelf.ts";
import { loadCellSetup } from "../cell-setup.ts";
import { startDaemon } from "../daemon/daemon.ts";
import { openHardware } from "../hardware.ts";
import { enrol } from "../link/enrol.ts";
import { type Identity, loadIdentity } from "../link/identity.ts";

export async function enrolCell(token: string, { data }: { data: string }): Promise<void> {
  const release = await claimFolder(data);
  const { cell, host, port } = await identify(data, token).finally(release);
  report({ cell, host, port }, `Enrolled as ${cell}. Start it with: cellwright-edge run --profile PROFILE`);
}

export async function run(options: {
  profile: string;
  data: string;
  enrol?: string;
  operator?: boolean;
  cloud?: string;
  pace?: number;
}): Promise<void> {
  const { data: folder } = options;
  const stopped = untilStopped();
  const setup = await loadCellSetup(options.profile);
  if (options.operator && !("arm" in setup))
    throw new CellwrightError(
      "invalid_input",
      "--operator is for an arm's cell: nobody can reset or judge this one.",
    );
  if (options.operator && "arm" in setup && setup.profile.simulation)
    setup.profile.simulation.operator = true;
  const release = await claimFolder(folder);
  const identity = {
    ...(await identify(folder, options.enrol)),
    ...addressOf(options.cloud),
  };
  const log: Log = (level, message, fields) =>
    standardLog(level, message, { cell: identity.cell, ...fields });
  const hardware = await openHardware(setup, options);
  const shelf = "arm" in setup ? new Shelf(shelfFolder(setup.profile, options)) : undefined;
  const daemon = await startDaemon({ folder, identity, setup, hardware, log, shelf });
  report({ cell: identity.cell }, `${identity.cell} is running${daemon.cell.simulated ? "" : ", disarmed"}.`);
  await stopped;
  await daemon.close();
  release();
}

/** The folder's identity, after enrolling it with the token if that is a new one. */
async function identify(folder: string, tokenText: string | undefined): Promise<Identity> {
  const identity = await loadIdentity(folder);
  const token = tokenText ? decodeToken(tokenText) : undefined;
  if (token?.pool)
    throw new CellwrightError(
      "invalid_input",
      "That is a pool's token. Give it to `cellwright-edge worker`.",
    );
  if (token && identity && token.cell !== identity.cell) {
    const clash = `${folder} belongs to ${identity.cell}, and this token is for ${token.cell}`;
    throw new CellwrightError("conflict", `${clash}. Give the new cell its own --data folder.`);
  }
  if (token && sha256(token.secret) !== identity?.token) return enrol(folder, token);
  if (identity) return identity;
  const remedy = "Get a token with `cellwright cells add NAME`, then run `cellwright-edge enrol TOKEN`";
  throw new CellwrightError("unauthorized", `${folder} is not enrolled. ${remedy}.`);
}

function addressOf(text: string | undefined): { host: string; port: number } | undefined {
  if (text === undefined) return undefined;
  const [, host, port] = text.match(/^\[?(.+?)\]?:(\d{1,5})$/) ?? [];
  if (host && Number(port) <= 65_535) return { host, port: Number(port) };
  throw new CellwrightError("invalid_input", `--cloud takes HOST:PORT, not "${text}".`);
}
