import type { RosSettings } from "@cellwright/protocol/cells/ros";
import { CellwrightError, toFailure } from "@cellwright/protocol/errors";
import { findInstallation } from "./installation.ts";
import { LiveNode } from "./live-node.ts";
import { tieToLoopback } from "./loopback.ts";
import { rosToken } from "./names.ts";
import { networkVariables } from "./network.ts";
import type { RosNode } from "./node.ts";

/** Joins ROS 2, or throws what is missing. Only a process's main thread may: rclnodejs aborts in a worker. */
export async function openRosNode(name: string, settings: RosSettings): Promise<RosNode> {
  const installation = findInstallation();
  // The first would make rclnodejs compile itself as it loads.
  const variables = { RCLNODEJS_FORCE_BUILD: undefined, ...networkVariables(settings) };
  for (const [variable, value] of Object.entries(variables)) {
    if (value === undefined) delete process.env[variable];
    else process.env[variable] = value;
  }
  const rcl = installation.load();
  // Its own would shut ROS down at Ctrl-C, before the arm has been told to stop.
  rcl.removeSignalHandlers();
  const context = new rcl.Context(BigInt(settings.domain));
  await rcl.init(context, []);
  const options = Object.assign(new rcl.NodeOptions(), {
    enableRosout: false,
    startParameterServices: false,
  });
  try {
    const node = new rcl.Node(rosToken(name), `/${settings.namespace}`, context, options);
    // DDS opens its sockets with the first node, which has no topic or service yet.
    if (settings.localhostOnly) await tieToLoopback();
    node.spin();
    return new LiveNode({ rcl, node, context, installation });
  } catch (error) {
    rcl.shutdown(context);
    if (error instanceof CellwrightError) throw error;
    const problem = `ROS domain ${settings.domain} cannot be joined (${toFailure(error).message})`;
    throw new CellwrightError("offline", `${problem}. Check the DDS configuration and RMW_IMPLEMENTATION.`);
  }
}
