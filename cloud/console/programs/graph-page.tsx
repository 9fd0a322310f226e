import { useRouter } from "next/navigation";
import { useState } from "react";
import { useMe } from "../api/me.ts";
import { GraphEditor } from "../canvas/editor/editor.tsx";
import { type Drafting, useDraft } from "../canvas/editor/use-draft.ts";
import { AskDialog } from "../canvas/forms/ask.tsx";
import { Confirm } from "../parts/confirm.tsx";
import { Tick } from "../parts/form.tsx";
import { nameOf } from "../parts/format.ts";
import { PageHead } from "../parts/layout.tsx";
import { Loaded } from "../parts/states.tsx";
import { routes } from "../shell/routes.ts";
import { CopyProgram, DeployLink, type Opened, saveVersion } from "./actions.tsx";
import { useShippedNodes } from "./queries.ts";
import { useVersions, Versions } from "./versions.tsx";

/** `isPinned` is for an address that names a version, whose unsaved work is kept apart from the latest's. */
export default function GraphPage({ opened, isPinned }: { opened: Opened; isPinned: boolean }) {
  const { name, version, files, layout } = opened;
  const me = useMe();
  const router = useRouter();
  const isReadOnly = version === null || !me.may("engineer");
  const key = `cellwright.draft ${JSON.stringify([me.name, name, isPinned && version])}`;
  const drafting = useDraft({ files, layout, base: version }, isReadOnly ? undefined : key);
  const { base, isDirty, draft } = drafting;
  const shipped = useShippedNodes();
  const [latest] = useVersions(name);
  const newer = latest && base !== null && latest.version > base ? latest : undefined;
  const [asking, ask] = useState<"save" | "discard">();
  const close = () => ask(undefined);

  async function save(message: string, field: (name: string) => string) {
    const over = Number(field("over")) || base;
    const saved = await saveVersion({ name, base: over, files: draft.files, layout: draft.layout, message });
    drafting.onSaved(draft, saved.version);
    if (isPinned) router.replace(routes.program(name));
  }

  const theirs = newer && (
    <>
      {nameOf(newer.actor)} has since saved{" "}
      <a href={routes.program(name, newer.version)} target="_blank" rel="noreferrer">
        version {newer.version}
      </a>
      .
    </>
  );
  return (
    <>
      <PageHead
        title={name}
        about={
          <>
            {standing(drafting, isReadOnly)} {theirs}
          </>
        }
      >
        <CopyProgram opened={opened} content={draft} />
        {!isDirty && <DeployLink name={name} version={base} />}
        {isDirty && (
          <button type="button" onClick={() => ask("discard")}>
            Discard
          </button>
        )}
        {!isReadOnly && (
          <button type="button" className="primary" disabled={!isDirty && !newer} onClick={() => ask("save")}>
            Save
          </button>
        )}
      </PageHead>
      <Loaded query={shipped}>
        {(nodes) => <GraphEditor name={name} drafting={drafting} shipped={nodes} isReadOnly={isReadOnly} />}
      </Loaded>
      <Versions name={name} open={base} />
      {asking === "save" && (
        <AskDialog
          title="Save a new version"
          label="Message"
          action="Save version"
          onAnswer={save}
          onClose={close}
        >
          {newer && <p className="aside-note">{theirs} Yours does not have its changes.</p>}
          {newer && (
            <Tick
              key={newer.version}
              name="over"
              value={newer.version}
              required
              label={`Save mine after version ${newer.version}`}
            />
          )}
        </AskDialog>
      )}
      {asking === "discard" && (
        <Confirm
          title="Discard your changes?"
          action="Discard changes"
          mutation={{ isPending: false, error: null }}
          onConfirm={() => {
            drafting.discard();
            close();
          }}
          onClose={close}
        >
          <p>The graph goes back to version {drafting.saved.base}. This cannot be undone.</p>
        </Confirm>
      )}
    </>
  );
}

function standing({ base, isDirty, isUnkept }: Drafting, isReadOnly: boolean): string {
  if (base === null) return "Shipped, and read-only. A copy can be changed.";
  if (isUnkept)
    return `Version ${base}, with changes that this browser has no room to keep. Save them before you leave.`;
  return `Version ${base}${isReadOnly ? ", read-only" : isDirty ? ", with unsaved changes" : ""}.`;
}
