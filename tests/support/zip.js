import { strToU8, zipSync } from "fflate";

/** The bytes of an archive of texts: `zip({ "logs/a.json": "[]" })`. */
export function zip(files) {
  const entries = Object.entries(files).map(([name, text]) => [name, strToU8(text)]);
  return Buffer.from(zipSync(Object.fromEntries(entries)));
}
