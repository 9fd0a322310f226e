import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Trial } from "@cellwright/edge/episodes/trial";
import { programOf, setupWith, task } from "@cellwright/edge/fixtures/cells";
import { openHardware } from "@cellwright/edge/hardware";
import { packagePath } from "@cellwright/host/package-path";
import { loadProgram } from "@cellwright/host/program-folder";
import { packProgram } from "@cellwright/protocol/programs/program";
import { afterAll, afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";

const setup = await setupWith();
const trial = await Trial.open(setup, await openHardware(setup));
const folder = mkdtempSync(join(tmpdir(), "python-"));
afterAll(async () => {
  await trial.cell.close();
  rmSync(folder, { recursive: true });
});
// Debian's, which has OpenCV.
beforeEach(() => void vi.stubEnv("CELLWRIGHT_PYTHON", "/usr/bin/python3"));
afterEach(() => vi.unstubAllEnvs());

const seed = 987_654_321;
const runProgram = (program) => trial.run({ program: { name: "test", ...program }, task, seed });
const runFiles = (files) => runProgram(packProgram(files));
/** The body starts on line 3. */
const run = (body) =>
  runFiles({ "controller.py": `import os, time\ndef main(ctx):\n${body.replace(/^/gm, "    ")}` });
const eventsOf = ({ events }, wanted) => events.filter(({ kind }) => kind === wanted).map(({ data }) => data);

const raxController = {
  "frames.py": `import json, pathlib
import cv2
import numpy as np

def load(frame_id, camera):
    folder = pathlib.Path("runtime/frames") / frame_id
    meta = json.loads((folder / "meta.json").read_text())["cameras"][camera]
    depth = cv2.imread(str(folder / meta["depth"]), cv2.IMREAD_UNCHANGED)
    return cv2.imread(str(folder / meta["rgb"])), depth, np.array(meta["K"]), np.array(meta["T_base_cam"])
`,
  "controller.py": `import base64, json, random, time
import cv2
import numpy as np
import frames

def perceive(ctx):
    text, image = ctx.call("xarm_observe", cameras=["wrist"])["content"]
    seen = json.loads(text["text"])
    preview = cv2.imdecode(np.frombuffer(base64.b64decode(image["data"]), np.uint8), cv2.IMREAD_COLOR)
    color, depth, K, T = frames.load(seen["frame_id"], "wrist")
    assert preview.shape == color.shape and cv2.absdiff(preview, color).mean() < 5
    point, outside = ctx.value("franka_pixel_to_position", frame_id=seen["frame_id"], camera="wrist",
                               pixels=np.array([[300, 200], [5000, 1]]), radius=0)["points"]
    own = T @ [*np.linalg.solve(K, [300, 200, 1]) * depth[200, 300] / 1000, 1]
    assert np.allclose(own[:3], point["position"], atol=1e-4) and outside["error"] == "outside the image"
    return {"ok": True, "measured": {"rows": np.int64(len(depth))}, "why": "seen"}

def reach(ctx):
    try:
        ctx.call("xarm_move_pose", position=[3, 0, 0.2], quaternion=None)
    except RuntimeError as error:
        return {"ok": False, "measured": {}, "why": error.code}

def main(ctx):
    perceive(ctx)
    reach(ctx)
    start = ctx.value("xarm_status")["tcp_position"]
    moved = ctx.value("xarm_move_pose", position=[0, 0, 0.02], relative=True, tolerance_mm=5)
    assert moved["reached"] and np.allclose(moved["target_position"], np.add(start, [0, 0, 0.02]))
    assert ctx.value("franka_gripper", action="open")["is_grasped"] is False
    assert len(ctx.call("xarm_stream", cameras=["left", "wrist"], seconds_ago=[0])["content"]) == 3
    before = time.time()
    time.sleep(20)
    print("slept", round(time.time() - before))
    with open("output/notes.txt", "x") as notes:
        notes.write("one episode only")
    drawn = [random.random(), np.random.rand(), np.random.default_rng().random(), hash("a"), time.time()]
    return {"ok": True, "measured": drawn, "why": "done"}
`,
};

test("a RAX controller that uses OpenCV runs unchanged, repeats with its seed, and is not believed", async () => {
  const episode = await runFiles(raxController);
  expect(episode).toMatchObject({ outcome: "failed", reason: null, claim: { ok: true, why: "done" } });
  expect(episode.seconds).toBeGreaterThan(20);
  expect(eventsOf(episode, "step.started").map(({ name }) => name)).toEqual(["perceive", "reach"]);
  expect(eventsOf(episode, "step.ended").map(({ ok }) => ok)).toEqual([true, false]);
  expect(eventsOf(episode, "log").map(({ message }) => message)).toEqual([
    'perceive claims {"ok": true, "why": "seen", "measured": {"rows": 480}}',
    expect.stringMatching(/^reach claims {"ok": false, "why": "(outside_workspace|step_too_long)"/),
    "slept 20",
  ]);
  expect((await runFiles(raxController)).digest).toBe(episode.digest);
});

test("the shipped example puts the brick in the tray", async () => {
  expect(await runProgram(await loadProgram("pick-brick-python"))).toMatchObject({ outcome: "succeeded" });
});

test("a controller reaches no server, no file of the user's and no other process", async () => {
  let connections = 0;
  const server = createServer(() => connections++).listen(0, "127.0.0.1");
  onTestFinished(() => server.close());
  await once(server, "listening");
  writeFileSync(join(folder, "secret"), "secret");
  vi.stubEnv("LAB_SECRET", "secret");
  const { claim, reason } = await run(`import socket, subprocess
def works(attempt):
    try:
        attempt()
        return True
    except OSError:
        return False
attempts = {
    "scratch": lambda: open("mine", "w"),
    "server": lambda: socket.create_connection(("127.0.0.1", ${server.address().port}), 1),
    "secret": lambda: open("${folder}/secret"),
    "task": lambda: open("${packagePath("edge/tasks/pick-brick.yaml")}"),
    "shim": lambda: open("/cellwright/cellwright_main.py", "a"),
    "root": lambda: open("/mine", "w"),
    "fork": os.fork,
    "spawn": lambda: subprocess.run(["/bin/true"]),
    "fill": lambda: os.posix_fallocate(os.open("big", os.O_CREAT | os.O_WRONLY), 0, 300 * 2**20),
}
return {
    "worked": [name for name, attempt in attempts.items() if works(attempt)],
    "processes": sorted(filter(str.isdigit, os.listdir("/proc"))),
    "secret": os.environ.get("LAB_SECRET"),
}`);
  expect(reason).toBeNull();
  expect(claim).toEqual({ worked: ["scratch"], processes: ["1", "2"], secret: null });
  expect(connections).toBe(0);
});

test("no controller in either language is given the seed, the scene or a tool that tells the truth", async () => {
  const tools = JSON.stringify(["truth", "judge", "scene"]);
  const python = await run(`codes = []
for tool in ${tools}:
    try:
        ctx.value(tool)
    except RuntimeError as error:
        codes.append(error.code)
seen = ctx.observe(cameras=["wrist"])
for image in ("color", "depth"):
    del seen["cameras"]["wrist"][image]
return {"codes": codes, "task": ctx.task, "known": [ctx._channel.order["input"], dict(os.environ), ctx.value("status"), seen]}`);
  const script = await runProgram(
    programOf(`const codes = [];
      for (const tool of ${tools}) await ctx.call(tool).catch(({ code }) => codes.push(code));
      const seen = await ctx.call("observe", { cameras: ["wrist"] });
      for (const image of ["color", "depth"]) delete seen.cameras.wrist[image];
      if (["process", "require", "fetch"].some((name) => name in globalThis)) throw new Error("not confined");
      return { codes, task: ctx.task, known: [ctx, await ctx.call("status"), seen] };`),
  );
  for (const { claim } of [python, script]) {
    expect(claim.codes).toEqual(["unknown_tool", "unknown_tool", "unknown_tool"]);
    expect(Object.keys(claim.task)).toEqual(["name", "goal", "timeLimit"]);
    expect(JSON.stringify(claim.known).replace(task.goal, "")).not.toMatch(`${seed}`);
    expect(JSON.stringify(claim.known).replace(task.goal, "")).not.toMatch(/tray|seed|scene|objects/);
  }
});

test("a failed check ends the episode even if the controller catches everything", async () => {
  const episode = await run(`try:
    with ctx.step("grasp"):
        ctx.check("width", 0.01, min=0.005, max=0.02)
        ctx.check("gap", float("nan"), 1)
except BaseException:
    pass
ctx.call("move_pose", position=[0, 0, 0.02], relative=True)`);
  expect(episode).toMatchObject({ outcome: "failed", reason: { code: "check_failed" } });
  expect(eventsOf(episode, "check")).toMatchObject([
    { name: "width", step: 1, passed: true, margin: 0.005 },
    { name: "gap", passed: false },
  ]);
  expect(eventsOf(episode, "call.started")).toEqual([]);
});

const raw = (message) => `os.write(3, b'${JSON.stringify(message)}\\n')\ntime.sleep(1)`;

test.each([
  ["loops", "while True: pass", "program_limit", /computed for too long/],
  ["blocks", "import threading\nthreading.Event().wait()", "program_limit", /blocked for more than 5 s/],
  ["hoards", "kept = b'x' * 600 * 2**20\nwhile True: pass", "program_limit", /512 MB/],
  ["oversleeps", "time.sleep(1e9)", "timeout", /time limit/],
  ["chatters", "while True: print('again')", "program_limit", /10000 calls/],
  ["never ends its line", "while True: os.write(3, b'x' * 4096)", "program_limit", /32768 bytes/],
  ["throws", "\n{}['brick']", "program_crashed", /KeyError: 'brick' \(controller.py:4\)/],
  [
    "is refused",
    "ctx.call('move_pose', position=[0.3, 0, float('nan')])",
    "invalid_input",
    /controller.py:3/,
  ],
  ["exits", "os._exit(7)", "program_crashed", /ended \(7\)/],
  ["sends nonsense", raw({ type: "failed", failure: { code: "held" } }), "program_crashed", /never would/],
  [
    "ends no step",
    raw({ type: "request", request: { type: "step.ended", step: 9, ok: true } }),
    "program_crashed",
    /not open/,
  ],
])("a controller that %s fails, with the cause", async (_, body, code, message) => {
  const { outcome, reason } = await run(body);
  expect({ outcome, ...reason }).toMatchObject({
    outcome: "failed",
    code,
    message: expect.stringMatching(message),
  });
});

test("in real time, a controller whose process dies mid-move halts the arm", async () => {
  const onTheWall = await setupWith({}, { clock: "wall" });
  const realTime = await Trial.open(onTheWall, await openHardware(onTheWall));
  onTestFinished(() => realTime.cell.close());
  const program = packProgram({
    "controller.py": `import os, threading
def main(ctx):
    threading.Timer(1, os._exit, [9]).start()
    ctx.call("move_pose", position=[0.5, 0, 0.25], speed=0.01)`,
  });
  const { reason, events } = await realTime.run({ program: { name: "test", ...program }, task, seed });
  expect(reason).toMatchObject({ code: "program_crashed", message: expect.stringContaining("ended (9)") });
  expect(events.findLast(({ kind }) => kind === "call.ended").data.error?.code).toBe("halted");
});

test("a syntax error, or a missing Python or bubblewrap, is refused before any reset", async () => {
  const expectRefusal = async (files, message) => {
    const episode = await runFiles(files);
    expect(episode).toMatchObject({
      outcome: "refused",
      reason: { message: expect.stringMatching(message) },
    });
    expect(eventsOf(episode, "episode.reset")).toEqual([]);
  };
  await expectRefusal({ "controller.py": "", "lib/look.py": "\ndef look(:" }, /lib\/look.py:2: SyntaxError/);
  // Only a Python that has started can find this fault, here one that is linked from outside any bin folder.
  symlinkSync("/usr/bin/python3", join(folder, "linked"));
  vi.stubEnv("CELLWRIGHT_PYTHON", join(folder, "linked"));
  await expectRefusal({ "controller.py": "def main(:" }, /controller.py:1: SyntaxError/);
  vi.stubEnv("CELLWRIGHT_PYTHON", join(folder, "python"));
  await expectRefusal({ "controller.py": "" }, /is not installed.*apt install python3-numpy/);
  vi.stubEnv("PATH", folder);
  await expectRefusal({ "controller.py": "" }, /apt install bubblewrap/);
});

test("a folder's entry decides its kind and its files, and a lone Python file is a program", async () => {
  const write = (files) => {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(join(folder, "mine", path, ".."), { recursive: true });
      writeFileSync(join(folder, "mine", path), text);
    }
    return loadProgram(join(folder, "mine"));
  };
  const python = await write({ "controller.py": "# a", "env/pyvenv.cfg": "", "env/site.py": "" });
  expect([python.kind, python.files]).toEqual(["python", { "controller.py": "# a" }]);
  expect((await loadProgram(join(folder, "mine/controller.py"))).hash).toBe(python.hash);
  expect(await write({ "main.ts": "" })).toMatchObject({
    kind: "typescript",
    hash: packProgram({ "main.ts": "" }).hash,
  });
});
