// The one repository that the stand-in has, and the one token that it accepts.
import { createHash } from "node:crypto";

export const REPO = "acme/models";
export const TOKEN = "ghp_standInSecret0123456789";

/** A commit id that is the same for the same text. */
export function sha(text) {
  return createHash("sha1").update(text).digest("hex");
}
