import { join, resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "../..");
export const DIST = join(ROOT, "dist");

const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");

/** Tests run the debug build and benchmarks the release build, unless BENCHMATRIX names one. */
export const BINARY = process.env.BENCHMATRIX ?? join(TARGET, "debug/benchmatrix");
export const RELEASE_BINARY = process.env.BENCHMATRIX ?? join(TARGET, "release/benchmatrix");
