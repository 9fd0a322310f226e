import { usePrefetchQuery, useQuery } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { blobQuery } from "../frames/blobs.ts";
import type { Still } from "./footage.ts";

/** Kept for longer than playing fetches ahead. */
const footageQuery = (hash: string) => ({
  ...blobQuery("Footage", hash, (response) => response.blob()),
  gcTime: 60_000,
});

/** One picture of a camera's footage. `soon` is one that playing will reach, whose blob is fetched ahead. */
export function ReelScreen({ camera, still, soon }: { camera: string; still: Still; soon: Still }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [damaged, setDamaged] = useState(false);
  const { data, error, failureCount } = useQuery(footageQuery(still.blob));
  usePrefetchQuery(footageQuery(soon.blob));
  const { offset, bytes } = still;

  useEffect(() => {
    let wanted = true;
    if (!data) return;
    createImageBitmap(data.slice(offset, offset + bytes, "image/jpeg")).then(
      (bitmap) => {
        if (wanted && canvas.current) {
          Object.assign(canvas.current, { width: bitmap.width, height: bitmap.height });
          canvas.current.getContext("2d")?.drawImage(bitmap, 0, 0);
          setDamaged(false);
        }
        bitmap.close();
      },
      () => wanted && setDamaged(true),
    );
    return () => {
      wanted = false;
    };
  }, [data, offset, bytes]);

  const absence = error?.message ?? (failureCount > 0 ? "Waiting for the footage" : "Loading…");
  const trouble = data ? damaged && "Picture damaged" : absence;
  return (
    <div className="picture">
      <canvas ref={canvas} role="img" aria-label={`Footage from ${camera}`} hidden={Boolean(trouble)} />
      {trouble}
      <span className="caption">{camera}</span>
    </div>
  );
}
