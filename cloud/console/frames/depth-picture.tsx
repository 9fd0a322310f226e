import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { blobQuery } from "./blobs.ts";
import { colourDepth, ramp } from "./depth-colours.ts";

const gradient = `linear-gradient(to right, ${ramp.map((colour) => `rgb(${colour.join(" ")})`).join(", ")})`;

/** A browser keeps 8 of a PNG's 16 bits, which is steps of a quarter of a metre, so depth is decoded here. */
async function readDepth(response: Response) {
  const { decode } = await import("fast-png");
  const { width, height, data } = decode(await response.arrayBuffer());
  const { pixels, near, far } = colourDepth(data);
  return { image: new ImageData(pixels, width, height), near, far };
}

/** A stored depth frame in false colour, with its scale. `scale` is metres per depth unit. */
export function DepthPicture({ blob, scale, alt }: { blob: string; scale: number | undefined; alt: string }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { data, error, failureCount } = useQuery({
    ...blobQuery("Frame", blob, readDepth),
    placeholderData: keepPreviousData,
  });
  const frame = failureCount > 0 ? undefined : data;
  useEffect(() => {
    if (frame) canvas.current?.getContext("2d")?.putImageData(frame.image, 0, 0);
  }, [frame]);

  if (!frame) return <span className="picture">{error?.message ?? "Waiting for the frame"}</span>;
  const { image, near, far } = frame;
  return (
    <span className="picture">
      <canvas ref={canvas} width={image.width} height={image.height} role="img" aria-label={alt} />
      {scale !== undefined && far > 0 && (
        <span className="caption">
          {(near * scale).toFixed(2)}
          <i className="ramp" style={{ background: gradient }} />
          {(far * scale).toFixed(2)} m
        </span>
      )}
    </span>
  );
}
