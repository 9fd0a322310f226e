import { graphFile } from "@cellwright/protocol/graph/format";
import { lazy, Suspense } from "react";
import { flushSync } from "react-dom";
import { Options, Select } from "../../parts/form.tsx";
import { Loading } from "../../parts/states.tsx";
import { addNode } from "../edits/nodes.ts";
import { createFile, fromTemplate, removeFile, type Template, writeFile } from "../edits/sources.ts";
import { AskDialog } from "../forms/ask.tsx";
import type { Commands } from "./use-commands.ts";
import type { Editor } from "./use-editor.ts";

const SourceEditor = lazy(() => import("./source-editor.tsx"));

export function SourcePane({ editor, path }: { editor: Editor; path: string }) {
  const { draft, edit, isReadOnly, openSource } = editor;
  // At once, or a render with the text of one key ago could take the next key back.
  const onChange = (text: string) => flushSync(() => edit((before) => writeFile(before, path, text), path));
  return (
    <section className="source-pane" aria-label="Source">
      <div className="row">
        <code className="clipped">{path}</code>
        {!isReadOnly && path !== graphFile && (
          <button type="button" className="plain" onClick={() => edit((before) => removeFile(before, path))}>
            Delete file
          </button>
        )}
        <button type="button" onClick={() => openSource(undefined)}>
          Close
        </button>
      </div>
      <Suspense fallback={<Loading />}>
        <SourceEditor
          path={path}
          text={draft.files[path] ?? ""}
          isReadOnly={isReadOnly}
          onChange={onChange}
        />
      </Suspense>
    </section>
  );
}

export function FileList({ editor }: { editor: Editor }) {
  return (
    <ul className="file-list">
      {Object.keys(editor.draft.files)
        .sort()
        .map((path) => (
          <li key={path}>
            <button type="button" className="plain" onClick={() => editor.openSource(path)}>
              <code className="clipped">{path}</code>
            </button>
          </li>
        ))}
    </ul>
  );
}

const templates: Record<Template | "file", string> = {
  node: "A node in TypeScript",
  subgraph: "An empty subgraph",
  prompt: "A prompt",
  file: "Another file, by its path",
};

/** Makes a file from a template. A node or subgraph also goes on the canvas. */
export function NewFile({
  editor,
  commands,
  onClose,
}: {
  editor: Editor;
  commands: Commands;
  onClose(): void;
}) {
  function create(name: string, field: (name: string) => string) {
    const kind = field("kind") as keyof typeof templates;
    const { path, text, use } =
      kind === "file"
        ? { path: name, text: name === "program.yaml" ? "version: 1\n" : "", use: undefined }
        : fromTemplate(kind, name);
    editor.apply((before) => {
      const created = createFile(before, path, text);
      return use ? addNode(created, editor.file, use, commands.spot()) : created;
    });
    if (kind !== "subgraph") editor.openSource(path);
  }
  return (
    <AskDialog title="New file" label="Name" action="Create" onAnswer={create} onClose={onClose}>
      <Select label="Kind" name="kind">
        <Options options={templates} />
      </Select>
    </AskDialog>
  );
}
