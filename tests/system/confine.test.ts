import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { findEnclosure } from "@cellwright/edge/sandbox/enclosure";
import { findBubblewrap, findOnPath, spawnConfined } from "@cellwright/host/confine";
import { temporaryFolder } from "@cellwright/host/fixtures/folder";
import { packagePath } from "@cellwright/host/package-path";
import { expect, onTestFinished, test, vi } from "vitest";
import { disposableLab } from "../fixtures/disposable-lab.ts";
import { built } from "../fixtures/lab.ts";

/** Ubuntu 22.04's knows neither option. */
function putOldOnPath() {
  const folder = temporaryFolder();
  const script = `#!/bin/sh
    case " $* " in *" --disable-userns "* | *" --size "*) echo "bwrap: Unknown option" >&2; exit 1;; esac
    exec ${findOnPath("bwrap")} "$@"`;
  writeFileSync(join(folder, "bwrap"), script, { mode: 0o755 });
  vi.stubEnv("PATH", folder);
  onTestFinished(() => void vi.unstubAllEnvs());
}

test.each(["this machine's", "an old"])(
  "%s bubblewrap bounds scratch, and allows no user namespace",
  async (which) => {
    if (which === "an old") putOldOnPath();
    const probe = `id -u; grep CapEff /proc/self/status | tr -d 0; unshare --user true || echo no namespace
    head -c 3000000 /dev/zero > /tmp/full; wc -c < /tmp/full; touch /dev/shm/more || echo nowhere else`;
    const confinement = { scratch: { "/tmp": 1 }, env: { PATH: "/usr/bin:/bin" } };
    const child = spawnConfined(
      await findBubblewrap("A test"),
      confinement,
      ["/bin/sh", "-c", probe],
      "pipe",
    );
    expect(await text(child.stdout)).toBe(
      `${process.getuid()}\nCapEff:\t\nno namespace\n1048576\nnowhere else\n`,
    );
  },
);

test("code that got past SES would still reach no server, socket, scene or other process", async () => {
  const lab = disposableLab();
  const addresses = [{ host: "127.0.0.1", port: 0 }, { path: join(lab.folder, "socket") }];
  for (const address of addresses) {
    const server = createServer((socket) => socket.destroy()).listen(address);
    onTestFinished(() => server.close());
    await once(server, "listening");
    address.port = server.address().port;
  }
  const probe = `const reach = (address) => new Promise((resolve) =>
      net.connect(address, () => resolve(true)).on("error", () => resolve(false)));
    Promise.all(${JSON.stringify(addresses)}.map(reach)).then((servers) => console.log(JSON.stringify({
      servers,
      task: fs.existsSync(${JSON.stringify(packagePath("edge/tasks/pick-brick.yaml"))}),
      processes: fs.readdirSync("/proc").filter(Number),
    })));`;
  const { startNode, lacking } = await findEnclosure();
  expect(lacking).toBeUndefined();
  const found = JSON.parse(await text(startNode(["-e", probe], "pipe").stdout));
  expect(found).toEqual({ servers: [false, false], task: false, processes: ["1", "2"] });
});

test("a program inherits no descriptor that its cell left inheritable, as DDS leaves its sockets", async () => {
  const lab = disposableLab();
  lab.write({ secret: "the truth", "peek.py": "import os\ndef main(ctx): return os.read(40, 99).decode()" });
  const secret = openSync(join(lab.folder, "secret"));
  // Node makes those that it starts with uninheritable, but only up to the first gap after 15.
  const stdio = ["ignore", "pipe", ...Array(38).fill("ignore"), secret];
  const [node, command] = built["cellwright-edge"];
  const args = [command, "try", "peek.py", "--task", "pick-brick", "--json"];
  const env = { ...lab.env, CELLWRIGHT_PYTHON: "/usr/bin/python3" };
  const said = await text(spawn(node, args, { cwd: lab.folder, env, stdio }).stdout);
  closeSync(secret);
  expect(JSON.parse(said).results[0].claim).toBe("");
});

test("a TypeScript program runs under bubblewrap where there is one, and runs without it", async () => {
  const lab = disposableLab();
  async function sandboxCheck(env) {
    const said = await lab.run("cellwright-edge", ["doctor", "--profile", "sim-xarm6"], env);
    return (said.error?.details ?? said).checks.find(({ check }) => check === "sandbox");
  }
  const ok = (words) => ({ status: "ok", detail: expect.stringContaining(words) });
  expect(await sandboxCheck()).toMatchObject(ok("by SES and bubblewrap"));
  expect(await sandboxCheck({ PATH: "" })).toMatchObject(ok("by SES alone"));
});
