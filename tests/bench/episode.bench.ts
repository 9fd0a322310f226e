// Our simulator beside Python MuJoCo on the same pick-brick episodes, and then a whole `try`.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadArmSetup } from "@cellwright/edge/cell-setup";
import { SimulatedCameras } from "@cellwright/edge/sim/cameras";
import { Tabletop } from "@cellwright/edge/sim/tabletop/tabletop";
import { packagePath } from "@cellwright/host/package-path";
import { loadYaml } from "@cellwright/host/shipped";
import { distance } from "@cellwright/protocol/geometry/vector";
import type { Scene } from "@cellwright/protocol/tasks/scene";
import { sceneOf, sceneSeed, taskSchema } from "@cellwright/protocol/tasks/task";
import { type Costs, findPython, type PeerRun, preparePeer, total } from "./episode-peer.ts";
import { type RecordedEpisode, recordEpisodes } from "./episode-recording.ts";

const SEED = 1;
const EPISODES = 12;
/** The two sides take turns, so that a busy spell on the machine slows both. The median round counts. */
const ROUNDS = 5;
const TRY_EPISODES = 50;

const includes = {
  ours:
    "Drawing the scene from its seed, compiling, settling and checking it; servo control and collision watching " +
    "at every step, skipping steps while all is at rest and fixtures while nothing is near them; colour (4 " +
    "samples a pixel, crease shading, noise) and depth (stereo shadows, noise) for each view.",
  peer:
    "Compiling the same model, already settled; mj_step on the same controls; colour (4 samples a pixel) and " +
    "depth for the same shapes, lenses and sizes, with no shadows or noise. Contexts are kept between episodes.",
  neither:
    "Start-up, and a warm-up in which V8 and Mesa compile. Both are charged the CPU time of all their threads.",
  try:
    "The built command from start to exit: the simulator, and also the control box, driver, safety gate, " +
    "alignment, hashing of frames, sandbox process and the program's perception.",
};

export async function run() {
  findPython();
  const setup = await loadArmSetup("sim-xarm6");
  const task = await loadYaml("task", "pick-brick", taskSchema);
  const seeds = Array.from({ length: EPISODES }, (_, index) => sceneSeed(SEED, index));
  const episodes = await recordEpisodes(setup, task, seeds);
  const tabletop = await Tabletop.create(setup);
  const cameras = new SimulatedCameras({ setup, stage: () => tabletop.stage() });
  const folder = mkdtempSync(join(tmpdir(), "episode-bench-"));
  const rounds = [];
  const depths: Uint16Array[] = [];
  try {
    const peer = preparePeer(folder, setup, episodes);
    for (const episode of episodes) {
      await replay(tabletop, cameras, sceneOf(task), episode, (depth) => depths.push(depth.slice()));
    }
    while (rounds.length < ROUNDS) {
      // Untimed, like the peer's first. Starting the peer forks this process, whose pages then fault once each.
      await replay(tabletop, cameras, sceneOf(task), episodes[0] as RecordedEpisode);
      const ours = [];
      for (const episode of episodes) ours.push(await replay(tabletop, cameras, sceneOf(task), episode));
      const theirs = peer();
      const costs = { ours: meanCosts(ours), peer: meanCosts(theirs.episodes) };
      rounds.push({ ...costs, ratio: total(costs.peer) / total(costs.ours), theirs });
    }
  } finally {
    tabletop.close();
    rmSync(folder, { recursive: true });
  }
  const ratios = rounds.map(({ ratio }) => rounded(ratio));
  const { ours, peer, ratio, theirs } = median(rounds, (round) => round.ratio);
  const whole = wholeTry();
  return {
    ratio: rounded(ratio),
    realTime: whole.realTime,
    targets: { ratio: 2, realTime: 30 },
    ratios: {
      rounds: ratios,
      reset: rounded(peer.reset / ours.reset),
      physics: rounded(peer.physics / ours.physics),
      render: rounded(peer.render / ours.render),
      wholeTryToPeerReplay: rounded(whole.episodesPerCpuSecond * total(peer)),
    },
    ours: summary(ours),
    peer: { name: `${theirs.name}, through ${theirs.backend}`, ...summary(peer) },
    try: whole,
    episodes: EPISODES,
    stepsEach: Math.round(mean(episodes.map(({ commands }) => commands.length))),
    viewsEach: rounded(mean(episodes.map(({ views }) => views.length))),
    agreement: agreement(episodes, depths, theirs),
    includes,
  };
}

async function replay(
  tabletop: Tabletop,
  cameras: SimulatedCameras,
  scene: Scene,
  episode: RecordedEpisode,
  onFirstDepth?: (depth: Uint16Array) => void,
) {
  const cpu: Costs = { reset: 0, physics: 0, render: 0 };
  let last = cpuSeconds();
  const charge = (part: keyof Costs) => {
    const now = cpuSeconds();
    cpu[part] += now - last;
    last = now;
  };
  let tick = 0;
  const stepTo = (end: number) => {
    for (const command of episode.commands.slice(tick, end)) tabletop.step(command);
    tick = end;
    charge("physics");
  };

  tabletop.reset(scene, episode.seed);
  charge("reset");
  for (const [index, { camera, stage }] of episode.views.entries()) {
    stepTo(stage.tick);
    const frame = await cameras.capture(camera);
    if (index === 0) onFirstDepth?.(frame.depth.data);
    charge("render");
  }
  stepTo(episode.commands.length);
  if (JSON.stringify(tabletop.stage().poses) !== JSON.stringify(episode.end.poses)) {
    throw new Error(`The replay of seed ${episode.seed} did not end as the episode did.`);
  }
  return { cpu };
}

/** Shows that both sides did the same work. Our depth has noise, so a few millimetres are expected. */
function agreement(episodes: RecordedEpisode[], ours: Uint16Array[], peer: PeerRun) {
  const misses = episodes.map(({ end }, index) =>
    Math.max(
      ...(peer.episodes[index]?.loose ?? []).map((position) =>
        Math.min(...end.poses.map((pose) => distance(pose.position, position))),
      ),
    ),
  );
  const differences: number[] = [];
  let pixel = 0;
  for (const depth of ours) {
    for (const value of depth) {
      if (value > 0 && pixel % 11 === 0) differences.push(Math.abs(value - (peer.depth[pixel] as number)));
      pixel++;
    }
  }
  return {
    worstFinalPositionMm: rounded(1000 * Math.max(...misses)),
    medianDepthDifferenceMm: median(differences, Number),
  };
}

function wholeTry() {
  const command = [packagePath("dist/cellwright-edge.js"), "try", "pick-brick", "--task", "pick-brick"];
  const options = ["--episodes", `${TRY_EPISODES}`, "--seed", `${SEED}`, "--json"];
  const [startCpu, start] = [childCpuSeconds(), performance.now()];
  // With no PATH there is no bubblewrap, under which the sandbox's time would be charged to nobody.
  const env = { ...process.env, PATH: "" };
  const printed = execFileSync(process.execPath, [...command, ...options], { encoding: "utf8", env });
  const [cpu, wall] = [childCpuSeconds() - startCpu, (performance.now() - start) / 1000];
  const { episodes, succeeded, simulatedSeconds } = JSON.parse(printed);
  return {
    episodes,
    succeeded,
    simulatedSeconds: rounded(simulatedSeconds),
    wallSeconds: rounded(wall),
    cpuSeconds: rounded(cpu),
    realTime: rounded(simulatedSeconds / wall),
    realTimeByCpu: rounded(simulatedSeconds / cpu),
    episodesPerCpuSecond: rounded(episodes / cpu),
  };
}

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** Linux's `cutime` and `cstime`: the descendants that have ended and been waited for, in hundredths. */
function childCpuSeconds(): number {
  const fields = readFileSync("/proc/self/stat", "utf8").split(") ").at(-1)?.split(" ") ?? [];
  return (Number(fields[13]) + Number(fields[14])) / 100;
}

function meanCosts(episodes: { cpu: Costs }[]): Costs {
  const of = (part: keyof Costs) => mean(episodes.map(({ cpu }) => cpu[part]));
  return { reset: of("reset"), physics: of("physics"), render: of("render") };
}

const summary = (costs: Costs) => ({
  episodesPerCpuSecond: rounded(1 / total(costs)),
  resetMs: rounded(1000 * costs.reset),
  physicsMs: rounded(1000 * costs.physics),
  renderMs: rounded(1000 * costs.render),
});

const rounded = (value: number) => Number(value.toFixed(2));
const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
const median = <T>(items: T[], by: (item: T) => number) =>
  items.toSorted((a, b) => by(a) - by(b))[items.length >> 1] as T;
