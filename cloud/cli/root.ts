import { commandLine } from "@cellwright/host/command";
import { addAgentCommands } from "./commands/agent.ts";
import { addAuditCommands } from "./commands/audit.ts";
import { addCompareCommands } from "./commands/compare.ts";
import { addDataCommands } from "./commands/data.ts";
import { addEpisodeCommands } from "./commands/episodes.ts";
import { addExploreCommands } from "./commands/explore.ts";
import { addFleetCommands } from "./commands/fleet.ts";
import { addGraphCommands } from "./commands/graph.ts";
import { addJobCommands } from "./commands/job.ts";
import { addModelCommands } from "./commands/models.ts";
import { addPeopleCommands } from "./commands/people.ts";
import { addProgramCommands } from "./commands/program.ts";
import { addPromptCommands } from "./commands/prompt.ts";
import { addReportCommands } from "./commands/report.ts";
import { addScaleCommands } from "./commands/scale.ts";
import { addSearchCommands } from "./commands/search.ts";
import { addTaskCommands } from "./commands/task.ts";
import { addUpCommands } from "./commands/up.ts";
import { addWorkCommands } from "./commands/work.ts";
import { takeShortIds } from "./short-ids.ts";

export const root = commandLine(
  "cellwright",
  "Runs, schedules and audits robot controllers on a fleet of cells.",
);
root.addHelpText(
  "after",
  "\nCELLWRIGHT_URL and CELLWRIGHT_TOKEN choose a cloud. The default is the local one.",
);
takeShortIds(root);

// These only declare the commands. Each loads its own code when it runs, to keep start-up quick.
addUpCommands(root);
addFleetCommands(root);
addScaleCommands(root);
addJobCommands(root);
addEpisodeCommands(root);
addProgramCommands(root);
addGraphCommands(root);
addCompareCommands(root);
addExploreCommands(root);
addSearchCommands(root);
addWorkCommands(root);
addAgentCommands(root);
addModelCommands(root);
addTaskCommands(root);
addPromptCommands(root);
addPeopleCommands(root);
addAuditCommands(root);
addDataCommands(root);
addReportCommands(root);
