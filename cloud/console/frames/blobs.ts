import { queryOptions } from "@tanstack/react-query";

export const blobUrl = (hash: string) => `/blobs/${encodeURIComponent(hash)}`;

/** A frame travels apart from the record that names it, and may come later. These tries span about a minute. */
export const frameRetries = 8;
export const frameRetryMs = (tries: number) => 250 * 2 ** tries;

/** A blob that retention has removed will never come. */
const removed = new Error("Recording removed");

async function saysRemoved(response: Response): Promise<boolean> {
  return response.status === 404 && Boolean((await response.json()).details?.removedAt);
}

export const wasRemoved = (hash: string) =>
  fetch(blobUrl(hash))
    .then(saysRemoved)
    .catch(() => false);

/** Reads a blob, and waits for one that has yet to come. Its error is a few words to show in place of the `noun`. */
export function blobQuery<Data>(noun: string, hash: string, read: (response: Response) => Promise<Data>) {
  return queryOptions({
    queryKey: ["blob", noun, hash],
    async queryFn({ signal }) {
      const response = await fetch(blobUrl(hash), { signal });
      if (response.ok) return read(response);
      throw (await saysRemoved(response)) ? removed : new Error(`${noun} missing`);
    },
    staleTime: Infinity,
    // A decoded frame is over a megabyte, and the browser has the blob cached.
    gcTime: 10_000,
    retry: (tries, error) => error !== removed && tries < frameRetries,
    retryDelay: frameRetryMs,
  });
}
