import { tones } from "@cellwright/cloud/fleet/state";
import { expect, test } from "vitest";
import { cellStatus, tallyOf } from "./cell-status.ts";

const well = { state: "ready", revoked: null, holds: [] };
const hold = { kind: "person", confirmed: true };
const looksWell = ({ tone }) => tone === "good" || tone === "busy";

test("a cell looks well only while the cloud is heard and calls it well", () => {
  for (const [state, tone] of Object.entries(tones)) {
    expect(looksWell(cellStatus({ ...well, state }, false)), state).toBe(tone === "good");
    expect(cellStatus({ ...well, state }, true)).toEqual({ tone: "absent", label: "Unknown" });
  }
});

test("a hold reads as held only once the cell has confirmed every one", () => {
  const holds = [hold, { ...hold, confirmed: false }];
  expect(cellStatus({ ...well, state: "held", holds: [hold] }, false).label).toBe("Held");
  expect(cellStatus({ ...well, state: "offline", holds }, true).label).toBe("Hold unconfirmed");
  expect(cellStatus({ state: "revoked", revoked: {}, holds }, false).label).toBe("Revoked");
});

test("an interrupted episode does not count against a cell", () => {
  const episodes = ["succeeded", "interrupted", "failed"].map((outcome) => ({ outcome }));
  expect(tallyOf(episodes)).toBe("1 of 2 succeeded");
});
