import { setFlagsFromString } from "node:v8";
import type { MainModule } from "@mujoco/mujoco";

export type Mujoco = MainModule;

let loading: Promise<Mujoco> | undefined;

/** Loads the WebAssembly on first use. Every simulation in the process shares its heap. */
export function loadMujoco(): Promise<Mujoco> {
  // Optimising several of its long functions at once takes 30 MB more, which malloc then never gives back.
  setFlagsFromString("--wasm-num-compilation-tasks=1");
  loading ??= import("@mujoco/mujoco").then(({ default: load }) => load());
  return loading;
}
