import type { StoredImage } from "./results.ts";

/** Each image in a stored tool result, with the keys that lead to it. */
export function storedImages(result: unknown): { path: string[]; image: StoredImage }[] {
  const found: { path: string[]; image: StoredImage }[] = [];
  const path: string[] = [];
  (function search(value: unknown) {
    if (typeof value !== "object" || value === null) return;
    if (isStoredImage(value)) return void found.push({ path: [...path], image: value });
    for (const key in value) {
      path.push(key);
      search(value[key as keyof typeof value]);
      path.pop();
    }
  })(result);
  return found;
}

/** A benchmark's result may have a field named `blob` of its own. */
function isStoredImage(value: object): value is StoredImage {
  return "blob" in value && "kind" in value && (value.kind === "color" || value.kind === "depth");
}

/** Tells the images of one result apart, and is safe in a file's name: `wrist-color`, `3-depth`. */
export function imageName(path: readonly string[]): string {
  const telling = path.filter((key) => !["cameras", "sights", "view"].includes(key));
  return telling.join("-").replace(/[^\w-]/g, "_") || "image";
}

/** The view that an image is part of: its camera, or its place in a house robot's sights. */
export function viewName(path: readonly string[]): string | undefined {
  return path[0] === "sights" ? `sight ${path[1]}` : path.at(-2);
}
