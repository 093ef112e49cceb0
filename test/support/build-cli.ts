import { execFileSync } from 'node:child_process';

/** Tests run the command's bundle, so it has to match the source. `npm test` has just built it, and others are using it. */
export function setup() {
  if (!process.env.WEIR_TEST_BUILT) execFileSync(process.execPath, ['scripts/build-cli.js'], { stdio: 'inherit' });
}
