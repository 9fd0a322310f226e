/**
 * What a daemon is started with, to keep it small. Neither can be set once a process runs, so `up`, the systemd unit
 * and the container image start it with them, and a bare command calls `becomeLean`.
 */
export const lean = {
  /** V8 would grow its young generation to 32 MB, and would let as much again of dead frames gather behind it. */
  nodeOption: "--max-semi-space-size=4",
  /**
   * glibc would keep a heap for each thread, and after the first frame is freed would put frames in those heaps,
   * which seldom shrink. Other allocators ignore these.
   */
  environment: { MALLOC_ARENA_MAX: "1", MALLOC_MMAP_THRESHOLD_: "262144", MALLOC_TRIM_THRESHOLD_: "4194304" },
};

/**
 * Starts this process afresh with those settings, under the same id, if Node can: from 22.15 on. Call it before
 * opening anything. Whoever set them already is obeyed, and a parent's channel would not survive it.
 */
export function becomeLean(): void {
  const { execPath, execArgv, argv, env, platform, channel } = process;
  if (platform !== "linux" || env.MALLOC_ARENA_MAX !== undefined || channel) return;
  const args = [execPath, lean.nodeOption, ...execArgv, ...argv.slice(1)];
  (process as Replaceable).execve?.(execPath, args, { ...lean.environment, ...env });
}

type Replaceable = { execve?(file: string, args: string[], env: NodeJS.ProcessEnv): never };
