import { createRequire } from "node:module";
import type { Image } from "@cellwright/protocol/tools/results";

type Pixel = readonly [u: number, v: number];

export interface Marker {
  id: number;
  /** Clockwise from the marker's own top left, good to about a pixel. */
  corners: Pixel[];
}

/** Finds DICT_4X4_50 markers in a grey picture, enlarged `zoom` times first. Blocks its thread. */
export type MarkerReader = (grey: Image<Uint8Array>, zoom: number) => Marker[];

/** Memory inside OpenCV's WebAssembly heap, which no garbage collector frees. */
interface Handle {
  delete(): void;
}
type Mat = Handle & { data: Uint8Array; data32S: Int32Array; data32F: Float32Array };
type Mats = Handle & { size(): number; get(index: number): Mat };

/** The part of OpenCV that is used here. The package's own types lack ArUco. */
interface OpenCv {
  CV_8UC1: number;
  DICT_4X4_50: number;
  INTER_CUBIC: number;
  Mat: new (rows?: number, columns?: number, type?: number) => Mat;
  MatVector: new () => Mats;
  resize(from: Mat, to: Mat, size: { width: number; height: number }, x: 0, y: 0, method: number): void;
  getPredefinedDictionary(name: number): Handle;
  aruco_DetectorParameters: new () => Handle;
  aruco_RefineParameters: new (distance: number, correction: number, allOrders: boolean) => Handle;
  aruco_ArucoDetector: new (
    ...settings: Handle[]
  ) => Handle & { detectMarkers(image: Mat, corners: Mats, ids: Mat): void };
}

/** Loads OpenCV, which blocks for half a second. */
export async function loadMarkerReader(): Promise<MarkerReader> {
  // The package exports a promise, which `import` would mistake for the module's own.
  const cv: OpenCv = await createRequire(import.meta.url)("@techstark/opencv-js");
  return ({ width, height, data }, zoom) => {
    const handles: Handle[] = [];
    const own = <Owned extends Handle>(handle: Owned) => {
      handles.push(handle);
      return handle;
    };
    try {
      const grey = own(new cv.Mat(height, width, cv.CV_8UC1));
      grey.data.set(data);
      const enlarged = own(new cv.Mat());
      cv.resize(grey, enlarged, { width: width * zoom, height: height * zoom }, 0, 0, cv.INTER_CUBIC);
      const detector = own(
        new cv.aruco_ArucoDetector(
          own(cv.getPredefinedDictionary(cv.DICT_4X4_50)),
          Object.assign(own(new cv.aruco_DetectorParameters()), settings),
          own(new cv.aruco_RefineParameters(10, 3, true)),
        ),
      );
      const [outlines, ids] = [own(new cv.MatVector()), own(new cv.Mat())];
      detector.detectMarkers(enlarged, outlines, ids);
      return Array.from({ length: outlines.size() }, (_, index) => {
        const outline = own(outlines.get(index)).data32F;
        const shrunk = (at: number) => ((outline[at] as number) + 0.5) / zoom - 0.5;
        const corners = [0, 2, 4, 6].map((at): Pixel => [shrunk(at), shrunk(at + 1)]);
        return { id: ids.data32S[index] as number, corners };
      });
    } finally {
      for (const handle of handles) handle.delete();
    }
  };
}

const settings = {
  // Small, blurred markers have round corners, and cells that bleed into their neighbours.
  polygonalApproxAccuracyRate: 0.05,
  perspectiveRemovePixelPerCell: 8,
  perspectiveRemoveIgnoredMarginPerCell: 0.25,
  // The default merges a marker with the outline of its white square, and then reads neither.
  minMarkerDistanceRate: 0.03,
};
