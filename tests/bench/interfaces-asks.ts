// What `interfaces` asks of each query, command, tool and page.

/** Inputs by query. One that is not here is asked with none. Two read one row that this cloud lacks. */
export const queryInputs = (it) => ({
  "audit.search": [{}, { cell: "cell-3" }, { people: true }, { text: "nowhere to be found" }],
  "audit.exportPage": [{ from: 1, size: 1000 }],
  "assignments.list": [{ all: true }],
  "assignments.get": [{ id: it.assignment }],
  "assignments.transcript": [{ id: it.assignment }],
  "calibrations.list": [{ cell: "sim-1" }],
  "cells.get": [{ cell: "cell-3" }],
  "cells.live": [{ cell: "cell-3" }],
  "comparisons.get": [{ id: it.comparison }],
  "comparisons.pairs": [{ id: it.comparison }],
  "debugging.state": [],
  "debugging.firings": [{ episode: it.episode }],
  "debugging.latest": [{ episode: it.episode }],
  "debugging.round": [{ episode: it.episode, round: 0 }],
  "debugging.cellOf": [{ episode: it.episode }],
  "deployments.get": [{ id: it.deployment }],
  "deployments.cells": [{ id: it.deployment }],
  "deployments.schedules.get": [{ id: it.schedule }],
  "deployments.schedules.preview": [{ cron: "0 22 * * *" }],
  "episodes.list": [{}, { cell: "cell-3", outcome: "failed" }, { program: "pick-brick-graph" }],
  "episodes.get": [{ id: it.episode }],
  "explorations.get": [{ id: it.exploration }],
  "explorations.source": [],
  "explorations.margins": [{ id: it.exploration }],
  "programs.versions": [{ name: "saved-0" }],
  "programs.open": [{ name: "saved-0" }],
  "programs.get": [{ hash: it.hash }],
  "prompts.get": [{ id: it.prompt }],
  "reports.episode": [{ id: it.episode }],
  "reports.margins": [{ deployment: it.deployment }],
  "searches.get": [{ id: it.search }],
  "searches.tree": [{ id: it.search }],
  "searches.knowledge": [{ id: it.search }],
  "searches.candidate": [{ id: it.search, candidate: 1 }],
  "searches.source": [{ id: it.search, candidate: 1 }],
  "searches.estimate": [{ id: it.pilot, episodes: 1000 }],
  "traces.get": [{ id: it.episode }],
  "usage.success": [{}, { by: "cell" }, { by: "deployment" }],
  wholeId: [{ start: it.episode.slice(0, 8) }],
});

export const commands = (it) => [
  ...["whoami", "people", "tokens", "models", "pools", "retention", "stats", "assignments"],
  ...["cells", "cells show cell-3", "call sim-1 status", "calibrations sim-1"],
  ...["deployments", `deployments show ${it.deployment}`, `deployments margins ${it.deployment}`],
  ...["schedules", `schedules show ${it.schedule}`],
  ...["episodes", "episodes export --force"],
  ...["show", "trace", "report", "firings", "export --force"].map((verb) => `episodes ${verb} ${it.episode}`),
  ...["comparisons", `comparisons show ${it.comparison}`, `comparisons pairs ${it.comparison}`],
  ...["searches", "searches matrix", `searches show ${it.search}`, `searches candidates ${it.search}`],
  `searches diff ${it.search} --to 1`,
  ...["explorations", `explorations show ${it.exploration}`, `explorations versions ${it.exploration}`],
  `assignments transcript ${it.assignment}`,
  ...["programs", "programs versions saved-0", "graph check saved-0@5", "graph diff saved-0@1 saved-0@5"],
  ...["graph nodes", "prompts", `prompts show ${it.prompt}`, "prompts wait-times"],
  ...["audit search", "audit head"],
];

const down = { position: [0, 0, -0.01], relative: true };

/** By whom they are for, and in order. A function makes its arguments of the answer before. */
export const toolCalls = (it) => ({
  cell: [
    ["reset", { task: "pick-brick", seed: 1 }],
    ["status"],
    ["observe"],
    ["pixel_to_position", ({ frame_id }) => ({ frame_id, camera: "wrist", pixels: [[320, 240]] })],
    ["preview", { move_pose: down }],
    ["move_pose", down],
    ["move_joints", ({ joints }) => ({ positions: joints })],
    ["gripper", { action: "open" }],
    ["stream", { camera: "wrist" }],
    ["hold"],
    ["release"],
  ],
  exploration: [
    ...[
      ["assignment"],
      ["status"],
      ["read_file"],
      ["margins"],
      ["wait"],
      ["reset"],
      ["arm_status"],
      ["finish"],
    ],
    ["report", ({ episode }) => ({ episode })],
  ],
  search: [
    ...["assignment", "read_file", "episodes", "credit", "margins", "source", "diff"].map((tool) => [tool]),
    ["report", { episode: it.searchEpisode }],
    ["firings", { episode: it.searchEpisode }],
  ],
});

/** What follows each page's path. */
export const pageQueries = (it) => ({
  "calibrations/": "?cell=sim-1",
  "cell/": "?id=cell-3",
  "comparison/": `?id=${it.comparison}`,
  "deployment/": `?id=${it.deployment}`,
  "episode/": `?id=${it.episode}`,
  "episode/graph/": `?id=${it.episode}`,
  "exploration/": `?id=${it.exploration}`,
  "program/": "?name=saved-0",
  "programs/compare/": "?name=saved-0&from=1&to=5",
  "search/": `?id=${it.search}`,
});
