import { execFileSync } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { tieToLoopback } from "@cellwright/edge/drivers/ros/loopback";
import { expect, onTestFinished, test } from "vitest";
import { disposableLab } from "../fixtures/disposable-lab.ts";

/** A process or a descriptor may go while it is being read. */
function unlessGone(read) {
  try {
    return read();
  } catch (error) {
    if (!["ENOENT", "ESRCH"].includes(error.code)) throw error;
    return [];
  }
}

function treeOf(pid) {
  const children = unlessGone(() => readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g));
  return [pid, ...(children ?? []).flatMap(treeOf)];
}

/** The local address, in the kernel's hex, of each internet socket that the process or its descendants hold. */
function socketsOf(root) {
  const held = treeOf(root).flatMap((pid) =>
    unlessGone(() => readdirSync(`/proc/${pid}/fd`)).flatMap((fd) =>
      unlessGone(() => readlinkSync(`/proc/${pid}/fd/${fd}`)),
    ),
  );
  return ["tcp", "tcp6", "udp", "udp6"]
    .flatMap((table) => unlessGone(() => readFileSync(`/proc/net/${table}`, "utf8").split("\n")))
    .map((row) => row.trim().split(/\s+/))
    .filter((fields) => held.includes(`socket:[${fields[9]}]`))
    .map((fields) => fields[1]);
}

test("by default every socket of the cloud and its cell is on loopback, through a deployment", async () => {
  const lab = disposableLab();
  const { child, mqttPort } = await lab.up();
  const seen = new Set();
  const look = () => {
    for (const address of socketsOf(child.pid)) seen.add(address);
  };
  look();
  const timer = setInterval(look, 100);
  const asked = ["--task", "pick-brick", "--episodes", 1, "--seed", 1, "--wait"];
  const ended = await lab.cellwright("deploy", "pick-brick", ...asked).finally(() => clearInterval(timer));
  expect(ended).toMatchObject({ succeeded: 1 });
  const loopback = "0100007F:";
  expect(seen).toContain(loopback + mqttPort.toString(16).toUpperCase().padStart(4, "0"));
  expect([...seen].filter((address) => !address.startsWith(loopback))).toEqual([]);
});

function udpSocket() {
  const socket = createSocket("udp4");
  onTestFinished(() => socket.close());
  return socket;
}

/** The device that the kernel has tied a socket to, or nothing. */
function deviceOf(socket) {
  const script =
    "from socket import *; print(socket(fileno=3).getsockopt(SOL_SOCKET, SO_BINDTODEVICE, 16).decode()[:-1])";
  const port = socket.address().port.toString(16).toUpperCase().padStart(4, "0");
  const rows = readFileSync("/proc/self/net/udp", "utf8")
    .split("\n")
    .map((row) => row.trim().split(/\s+/));
  const inode = rows.find(([, local]) => local?.endsWith(`:${port}`))[9];
  const isIt = (descriptor) =>
    unlessGone(() => readlinkSync(`/proc/self/fd/${descriptor}`)) === `socket:[${inode}]`;
  const stdio = ["ignore", "pipe", "inherit", Number(readdirSync("/proc/self/fd").find(isIt))];
  return execFileSync("python3", ["-c", script], { stdio, encoding: "utf8" }).trim();
}

test("a socket that listens on every address, as DDS's do, is tied to loopback and still hears it", async () => {
  const [listener, lookup] = [udpSocket(), udpSocket()];
  await once(listener.bind(0, "0.0.0.0"), "listening");
  await new Promise((connected) => lookup.connect(listener.address().port, "127.0.0.1", connected));
  expect(deviceOf(listener)).toBe("");
  await tieToLoopback();
  await tieToLoopback();
  expect([listener, lookup].map(deviceOf)).toEqual(["lo", ""]);
  lookup.send("hello");
  expect(String((await once(listener, "message"))[0])).toBe("hello");
});

test("ROS is refused where its sockets cannot be tied to loopback", async () => {
  for (const python of ["no-such-python", "false"])
    await expect(tieToLoopback(python)).rejects.toThrow(/cannot be kept to this machine.*ros.localhostOnly/);
});
