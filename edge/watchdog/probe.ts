import type { ArmSetup } from "@cellwright/protocol/cells/profile";
import { type Failure, toFailure } from "@cellwright/protocol/errors";
import { type ByteStream, connectTcp } from "../drivers/byte-stream.ts";
import { identityProblem, poseProblem } from "../drivers/xarm/bring-up.ts";
import { Connection } from "../drivers/xarm/connection.ts";
import { FrameReader } from "../drivers/xarm/frames.ts";
import { Link } from "../drivers/xarm/link.ts";
import { Register, request } from "../drivers/xarm/registers.ts";
import { decodeIdentity } from "../drivers/xarm/values.ts";
import { type ArmAddress, resolveArm } from "./address.ts";
import { type Holder, holderOf } from "./claims.ts";

interface Readings {
  reachable: true;
  axes: number | undefined;
  firmware: string | undefined;
  serial: string;
  /** Why the driver would refuse this control box: its firmware or its number of axes. */
  unsupported: Failure | undefined;
  /** False until a daemon has armed or recovered the arm, unless the same offset was saved in UFactory Studio. */
  tcpOffsetMatches: boolean;
  /** The error that the controller has latched. */
  fault: Failure | undefined;
}

/** `daemon` and `watchdog` are the processes on this PC that have the arm. */
type XArmProbe = { daemon?: Holder; watchdog?: Holder } & (Readings | { reachable: false; error: Failure });

const { version, serials, state, errors, joints, pose } = Register;
const harmless: readonly number[] = [version, serials, state, errors, joints, pose];

/** Looks at the xArm of a profile with `arm.host`. Never rejects, and never stops, moves or changes the arm. */
export async function probeXArm(setup: ArmSetup): Promise<XArmProbe> {
  let holders = {};
  try {
    const address = await resolveArm(setup.profile.arm);
    const [daemon, watchdog] = await Promise.all([
      holderOf("daemon", address),
      holderOf("watchdog", address),
    ]);
    holders = { daemon, watchdog };
    return { ...holders, ...(await read(address, setup)) };
  } catch (error) {
    return { ...holders, reachable: false, error: toFailure(error) };
  }
}

async function read({ host, port }: ArmAddress, setup: ArmSetup): Promise<Readings> {
  const link = new Link(readOnly(await connectTcp(host, port)));
  try {
    const connection = new Connection(link, setup);
    const identity = await link.read(request(version), 1);
    const { axes, firmware } = decodeIdentity(identity);
    const [serial = ""] = (await link.read(request(serials), 1)).toString("latin1").split(/[^!-~]/);
    return {
      reachable: true,
      axes,
      firmware: firmware?.join("."),
      serial,
      unsupported: identityProblem(identity, setup),
      tcpOffsetMatches: !poseProblem(await connection.position(), setup),
      fault: (await connection.status()).fault,
    };
  } finally {
    link.close();
  }
}

/** Drops every request but the readings above, the stop that a link leaves behind it included. */
function readOnly(stream: ByteStream): ByteStream {
  const isHarmless = (bytes: Uint8Array) =>
    new FrameReader().push(bytes).every(({ register }) => harmless.includes(register));
  return { ...stream, write: (bytes) => void (isHarmless(bytes) && stream.write(bytes)) };
}
