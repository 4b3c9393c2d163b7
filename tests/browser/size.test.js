import assert from "node:assert/strict";
import { test } from "node:test";
import { shippedSize } from "../support/browser.js";

test("all wasm and JavaScript together are at most 450 KB gzipped", () => {
  const size = shippedSize();
  assert.ok(size > 0 && size <= 450_000, `they take ${size} bytes; docs/performance.md says what keeps them small`);
});
