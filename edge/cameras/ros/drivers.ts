import type { CameraSource } from "@cellwright/protocol/cells/ros";
import type { Endpoint, RosNode } from "../../drivers/ros/node.ts";
import { imageType } from "./images.ts";
import { extrinsicsType, infoType } from "./lenses.ts";

/** A driver's topics. Colour has a list for each, newest generation first. */
interface Topics {
  color: string[];
  colorInfo: string[];
  depth: string;
  /** Absent where depth comes in the colour lens's frame. */
  unaligned?: { depthInfo: string; extrinsics: string };
}

export function topicsOf({ driver, prefix }: CameraSource): Topics {
  if (driver === "zed") {
    // The wrapper renamed its colour topics in 5.1.
    return {
      color: [`${prefix}/rgb/color/rect/image`, `${prefix}/rgb/image_rect_color`],
      colorInfo: [`${prefix}/rgb/color/rect/camera_info`, `${prefix}/rgb/camera_info`],
      depth: `${prefix}/depth/depth_registered`,
    };
  }
  return {
    color: [`${prefix}/color/image_raw`],
    colorInfo: [`${prefix}/color/camera_info`],
    depth: `${prefix}/depth/image_rect_raw`,
    unaligned: {
      depthInfo: `${prefix}/depth/camera_info`,
      extrinsics: `${prefix}/extrinsics/depth_to_color`,
    },
  };
}

/** The service that tells a camera's serial number. */
export function serialService({ driver, prefix }: CameraSource): Endpoint {
  return driver === "zed"
    ? { name: `${prefix}/get_parameters`, type: "rcl_interfaces/srv/GetParameters" }
    : { name: `${prefix}/device_info`, type: "realsense2_camera_msgs/srv/DeviceInfo" };
}

/** The ZED wrapper tells only the number that it was asked to open, which is 0 for whichever it finds. */
export async function askSerial(node: RosNode, source: CameraSource): Promise<string> {
  const service = serialService(source);
  if (source.driver === "realsense")
    return (await node.call<{ serial_number: string }>(service, {})).serial_number;
  const names = ["general.serial_number"];
  const { values } = await node.call<{ values: { integer_value: bigint }[] }>(service, { names });
  return String(values[0]?.integer_value ?? 0);
}

export function interfacesOf(source: CameraSource): string[] {
  return [
    imageType,
    infoType,
    ...(topicsOf(source).unaligned ? [extrinsicsType] : []),
    ...(source.serial ? [serialService(source).type] : []),
  ];
}
