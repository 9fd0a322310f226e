import type { RosSettings } from "@cellwright/protocol/cells/ros";

/**
 * Finds more than the usual ten processes. A frame is larger than the usual receive buffer; the kernel grants what
 * `net.core.rmem_max` allows.
 */
const cyclone =
  "<CycloneDDS><Domain><Discovery><ParticipantIndex>auto</ParticipantIndex>" +
  "<MaxAutoParticipantIndex>100</MaxAutoParticipantIndex></Discovery>" +
  '<Internal><SocketReceiveBufferSize max="16MiB"/></Internal></Domain></CycloneDDS>';

/** The variables that hold DDS to the profile. Each that could name another machine is unset, as `undefined`. */
export function networkVariables({ localhostOnly }: RosSettings): Record<string, string | undefined> {
  if (!localhostOnly) return { ROS_LOCALHOST_ONLY: "0" };
  return {
    ROS_LOCALHOST_ONLY: "1",
    // Iron and later read this one.
    ROS_AUTOMATIC_DISCOVERY_RANGE: "LOCALHOST",
    CYCLONEDDS_URI: cyclone,
    ROS_STATIC_PEERS: undefined,
    ROS_DISCOVERY_SERVER: undefined,
    FASTRTPS_DEFAULT_PROFILES_FILE: undefined,
    FASTDDS_DEFAULT_PROFILES_FILE: undefined,
    // This one can add listeners on TCP.
    FASTDDS_BUILTIN_TRANSPORTS: undefined,
  };
}
