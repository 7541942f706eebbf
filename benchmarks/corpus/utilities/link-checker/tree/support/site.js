import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** Writes the files to a folder that is removed when the test ends. */
export function site(t, files) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'site-'));
  t.after(() => fs.rmSync(root, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), text);
  }
  return root;
}
