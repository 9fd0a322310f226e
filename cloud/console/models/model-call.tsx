import type { Kept } from "@cellwright/protocol/models/record";
import { money } from "@cellwright/protocol/models/settings";
import { useQuery } from "@tanstack/react-query";
import type { ModelRow } from "../episodes/rows.ts";
import { blobQuery, blobUrl } from "../frames/blobs.ts";
import { LabelledPictures } from "../frames/labelled-pictures.tsx";
import { seconds } from "../parts/format.ts";
import { transcribe } from "./transcribe.ts";

/** More than this is a download. */
const shownLetters = 20_000;

export function describeCall({ ending }: ModelRow): string {
  if (!ending) return "no reply yet";
  const { cost, usage, error } = ending;
  const tokens = usage.input + usage.output > 0 && `${usage.input} tokens in, ${usage.output} out`;
  return [money(cost), tokens, `${seconds(ending.seconds)} by the wall clock`, error?.message]
    .filter(Boolean)
    .join(" · ");
}

/** A model or remote call's request and reply, as plain text. */
export function ModelCall({ row: { type, ending } }: { row: ModelRow }) {
  const images = ending?.images.map((blob, index) => ({ blob, label: `Image ${index + 1}` })) ?? [];
  return (
    <div className="call">
      <div>
        <h3>Request</h3>
        <KeptText kept={ending?.request} isChat={type === "model"} />
        <LabelledPictures images={images} />
      </div>
      <div>
        <h3>{ending?.error ? "Error" : "Reply"}</h3>
        {ending?.error ? (
          <pre>{ending.error.message}</pre>
        ) : (
          <KeptText kept={ending?.reply} isChat={type === "model"} />
        )}
      </div>
    </div>
  );
}

function KeptText({ kept, isChat }: { kept: Kept | undefined; isChat: boolean }) {
  const blob = kept && "blob" in kept ? kept.blob : "";
  const { data, error } = useQuery({
    ...blobQuery("Text", blob, (response) => response.text()),
    enabled: blob !== "",
  });
  if (!kept) return <pre>None recorded.</pre>;
  const packed = "text" in kept ? kept.text : data;
  if (packed === undefined) return <pre>{error?.message ?? "Loading…"}</pre>;
  const text = transcribe(packed, isChat);
  const isCut = blob !== "" && text.length > shownLetters;
  return (
    <>
      <pre>{isCut ? `${text.slice(0, shownLetters)}…` : text}</pre>
      {blob && (
        <a href={blobUrl(blob)} download={`${blob}.json`}>
          Download all of it
        </a>
      )}
    </>
  );
}
