import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

const folders: string[] = [];

/** A file of `test/fixtures`. */
export const fixture = (name) => path.join(import.meta.dirname, '../fixtures', name);

/** A file of the folder that WEIR_SHARED_DIR names. Only conformance tests may use it. */
export const shared = (name) => path.resolve(process.env.WEIR_SHARED_DIR!, name);

/** A new folder that is removed after the test file. */
export function tempDir() {
  folders.push(mkdtempSync(path.join(tmpdir(), 'weir-test-')));
  return folders.at(-1)!;
}

export function removeTempDirs() {
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true });
}

export function tempFile(name, content) {
  const file = path.join(tempDir(), name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, content);
  return file;
}
