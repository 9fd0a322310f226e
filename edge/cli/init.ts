import { writeFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { report } from "@cellwright/host/command";
import { readText } from "@cellwright/host/files";
import { packagePath } from "@cellwright/host/package-path";
import { locate } from "@cellwright/host/shipped";
import { type ArmProfile, profileSchema } from "@cellwright/protocol/cells/profile";
import { CellwrightError } from "@cellwright/protocol/errors";
import { editYaml, parseYaml, type YamlEdit } from "@cellwright/protocol/yaml";

interface InitOptions {
  from: string;
  name?: string;
  host?: string;
  serial?: Record<string, string>;
}

/** Writes a commented profile to start from. It never replaces a file. */
export async function init(file: string, { from, name, host, serial = {} }: InitOptions): Promise<void> {
  const source = locate("profile", from);
  const template = await readText(source);
  const copied = parseYaml(profileSchema, template, source);
  const { arm, cameras = {}, simulation } = "arm" in copied ? copied : ({} as Partial<ArmProfile>);
  if (!arm && host !== undefined)
    throw new CellwrightError("invalid_input", `--host is an xArm's address, and ${from} has no arm.`);
  if (arm?.host !== undefined && host === undefined) {
    throw new CellwrightError(
      "invalid_input",
      "Give --host, the address on the label of the xArm's control box.",
    );
  }
  const edits: YamlEdit[] = [
    [["name"], name],
    [["arm", "host"], host],
  ];
  for (const [camera, number] of Object.entries(serial)) {
    if (!cameras[camera]?.source) {
      const known = Object.keys(cameras).filter((each) => cameras[each]?.source);
      throw new CellwrightError(
        "invalid_input",
        `--serial names "${camera}". Physical cameras in ${from}: ${known.join(", ") || "none"}.`,
      );
    }
    edits.push([["cameras", camera, "source", "serial"], number]);
  }
  const schema = pathToFileURL(packagePath("firmware-configs/schemas/profile.json"));
  const text = `# yaml-language-server: $schema=${schema}\n${editYaml(template.replace(/^# yaml-language-server.*\n/, ""), edits)}`;
  const profile = parseYaml(profileSchema, text, file);

  await writeFile(file, text, { flag: "wx" }).catch((error: NodeJS.ErrnoException) => {
    throw error.code === "EEXIST"
      ? new CellwrightError("conflict", `${file} exists already, and was left as it is. Name another file.`)
      : new CellwrightError("invalid_input", `Cannot write ${file}: ${error.message}`);
  });
  const next = simulation ? "Then" : "Measure the cell and correct its limits and camera poses. Then";
  report(
    { file, name: profile.name },
    arm ? `Wrote ${file}. ${next} run: cellwright-edge doctor --profile ${file}` : `Wrote ${file}.`,
  );
}
