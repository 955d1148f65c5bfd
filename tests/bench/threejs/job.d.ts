// The part of a job that the runner reads.

export type Triple = [number, number, number];
export type Track = { frame: number; value: number | number[] }[];
export type Light = { color: string; energy: number; direction: Triple };
export type Element = { piece: string; positionM: Triple; sizeM: Triple; color: string; yawDeg?: number; params?: { axis?: string } };

export interface Job {
  output: { width: number; height: number };
  documents: {
    style: {
      palette: Record<string, string>;
      shading: { bands: number; shadowTint: string };
      line: { setWeightPx1080: number; color: string };
      post: { grain: number; vignette: number };
    };
    sets: { elements: Element[]; lighting: Record<'key' | 'fill' | 'ambient', Light>[] }[];
    timeline: { seed: number; scenes: { shots: { camera: Record<'positionM' | 'lookAtM' | 'lensMm', Track> }[] }[] };
  };
}

declare global {
  var bench: { upload(frames: number): Promise<void>; adapter: string } | undefined;
}
