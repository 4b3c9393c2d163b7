// Reads the files that the user chooses or drops.

/** @typedef {{ path: string, file: File | null }} FoundFile */

/**
 * Each file's path and bytes. One that is over the limit, or can't be read, has null for those.
 * @param {Event} event
 * @param {number} limit
 */
export async function readFiles(event, limit) {
  const found = event instanceof DragEvent ? await droppedFiles(event) : chosenFiles(event);
  const reads = found.map(async ({ path, file }) => [path, await bytesOf(file, limit)]);
  return Promise.all(reads);
}

/**
 * @param {Event} event
 * @returns {FoundFile[]}
 */
function chosenFiles(event) {
  const input = /** @type {HTMLInputElement} */ (event.target);
  const files = [...(input.files ?? [])];

  // Otherwise choosing the same file again would fire no event.
  input.value = "";
  return files.map(withPath);
}

/**
 * @param {DragEvent} event
 * @returns {Promise<FoundFile[]>}
 */
async function droppedFiles(event) {
  // The browser empties the items when the event ends, so all are opened before the first await.
  const items = [...(event.dataTransfer?.items ?? [])];
  const found = await Promise.all(items.map(filesOfItem));
  return found.flat();
}

/**
 * @param {DataTransferItem} item
 * @returns {Promise<FoundFile[]>}
 */
async function filesOfItem(item) {
  const entry = item.webkitGetAsEntry();
  if (entry?.isDirectory) return filesUnder(entry);

  const file = item.getAsFile();
  return file ? [withPath(file)] : [];
}

/**
 * Walks a dropped folder, and leaves out what is hidden, such as `.git`.
 * @param {FileSystemEntry} entry
 * @returns {Promise<FoundFile[]>}
 */
async function filesUnder(entry) {
  if (entry.name.startsWith(".")) return [];

  const path = entry.fullPath.slice(1);
  if (entry.isFile) {
    const fileEntry = /** @type {FileSystemFileEntry} */ (entry);
    const file = await new Promise((resolve) => fileEntry.file(resolve, () => resolve(null)));
    return [{ path, file }];
  }

  const folder = /** @type {FileSystemDirectoryEntry} */ (entry);
  const children = await entriesOf(folder).catch(() => null);
  if (!children) return [{ path, file: null }];

  const found = await Promise.all(children.map(filesUnder));
  return found.flat();
}

/**
 * @param {FileSystemDirectoryEntry} folder
 * @returns {Promise<FileSystemEntry[]>}
 */
async function entriesOf(folder) {
  const reader = folder.createReader();
  const entries = [];

  // A folder is read in batches, of which the last is empty.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return entries;
    entries.push(...batch);
  }
}

/**
 * @param {File} file
 * @returns {FoundFile}
 */
function withPath(file) {
  return { path: file.webkitRelativePath || file.name, file };
}

/**
 * @param {File | null} file
 * @param {number} limit
 */
async function bytesOf(file, limit) {
  if (!file || file.size > limit) return null;

  const buffer = await file.arrayBuffer().catch(() => null);
  return buffer ? new Uint8Array(buffer) : null;
}
