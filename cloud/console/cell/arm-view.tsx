import { tcpOffset } from "@cellwright/protocol/cells/gripper";
import { forward } from "@cellwright/protocol/geometry/chain";
import { useEffect, useRef, useState } from "react";
import { Freshness } from "../fleet/live-picture.tsx";
import type { LiveView } from "../fleet/use-live-view.ts";
import { Choices, Facts, Section } from "../parts/layout.tsx";
import type { Rig } from "./arm-model.ts";
import type { ArmScene } from "./arm-scene.ts";

const sides = { corner: "Corner", front: "Front", side: "Side", top: "Top" };
/** Where the eye is, from the middle of the workspace. The arm faces along x. */
const directions = {
  corner: [0.3, -1, 0.55],
  front: [1, 0, 0.2],
  side: [0, -1, 0.1],
  top: [0.001, 0, 1],
} as const;

/** The arm in its workspace box, with the same in figures below. three.js is fetched only here. */
export function ArmView({ arm, gripper, limits, view }: Rig & { view: LiveView }) {
  const holder = useRef<HTMLDivElement>(null);
  const [scene, setScene] = useState<ArmScene>();
  const [undrawable, setUndrawable] = useState(false);
  // An object, so that choosing the same side again undoes a drag.
  const [eye, setEye] = useState<{ side: keyof typeof sides }>({ side: "corner" });

  useEffect(() => {
    let opened: ArmScene | undefined;
    let wanted = true;
    import("./arm-scene.ts")
      .then(({ openScene }) => {
        if (wanted && holder.current) opened = openScene(holder.current, { arm, gripper, limits });
        if (opened) setScene(opened);
      })
      .catch(() => setUndrawable(true));
    return () => {
      wanted = false;
      opened?.close();
    };
  }, [arm, gripper, limits]);
  useEffect(() => scene?.pose(view.arm), [scene, view.arm]);
  useEffect(() => scene?.lookFrom(directions[eye.side]), [scene, eye]);

  const choice = (
    <Choices label="Seen from" options={sides} value={eye.side} onChange={(side) => setEye({ side })} />
  );
  return (
    <Section title="Arm" aside={!undrawable && choice}>
      <div className="card arm">
        {undrawable ? (
          <p className="padded muted">
            This browser cannot draw the arm, which needs WebGL. Here it is in figures.
          </p>
        ) : (
          <div className="picture live-picture" data-fresh={view.fresh}>
            <div
              ref={holder}
              className="arm-canvas"
              role="img"
              aria-label="The arm in its workspace box, in 3D"
            />
            <span className="caption">
              {view.arm ? <Freshness view={view} /> : "Joints unknown"} · drag to orbit
            </span>
          </div>
        )}
        <Figures {...{ arm, gripper, limits, view }} />
      </div>
    </Section>
  );
}

const whole = (value: number) => String(Math.round(value) + 0).replace("-", "−");
const millimetres = (metres: readonly number[]) => metres.map((value) => whole(value * 1000)).join(", ");

function Figures({ arm, gripper, limits: { workspace, keepOut }, view }: Rig & { view: LiveView }) {
  const state = view.arm;
  const old = view.fresh ? "" : " (not live)";
  const figures = {
    [`Tool point${old}`]: state
      ? `${millimetres(forward(arm.joints, state.joints, tcpOffset(gripper)).position)} mm`
      : "Unknown",
    [`Joints${old}`]:
      state?.joints.map((angle) => `${whole((angle * 180) / Math.PI)}°`).join(" ") ?? "Unknown",
    [`Gripper${old}`]: state ? `${millimetres([state.gripperWidth])} mm open` : "Unknown",
    Workspace: `${millimetres(workspace.min)} to ${millimetres(workspace.max)} mm`,
    "Keep-outs": keepOut.map(({ name }) => name).join(", ") || "None",
  };
  return <Facts facts={figures} inCard />;
}
