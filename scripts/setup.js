import { spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { findBrowser } from './find-browser.js';

const SOURCES = [
  'app',
  'components',
  'lib',
  'prisma',
  'scripts',
  'next.config.js',
  'package-lock.json',
  'package.json',
];
const BUILD_STAMP = '.next/weir-sources';

/** Output goes to standard error during set-up, where it cannot mix with the JSON of `npm pack --json`. */
function run(command, args, { stdout = 2, env = {} } = {}) {
  const { status } = spawnSync(command, args, {
    stdio: ['inherit', stdout, 'inherit'],
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: '1', CHECKPOINT_DISABLE: '1', ...env },
    shell: command === 'npm' && process.platform === 'win32',
  });
  if (status !== 0) process.exit(status ?? 1);
}

export function runNode(...args) {
  run(process.execPath, args, { stdout: 1 });
}

export async function runNodeTogether(...commands) {
  const ends = commands.map((args) => once(spawn(process.execPath, args, { stdio: ['ignore', 1, 2] }), 'exit'));
  if ((await Promise.all(ends)).some(([status]) => status !== 0)) process.exit(1);
}

/** Installs unless every package that the lock file asks for is there in its version. */
export function installPackages() {
  const read = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {});
  const { packages } = read('package-lock.json');
  const names = Object.keys({ ...packages[''].dependencies, ...packages[''].devDependencies });
  if (
    names.every(
      (name) => read(`node_modules/${name}/package.json`).version === packages[`node_modules/${name}`].version,
    )
  )
    return;
  // No package needs its install script, and Prisma's would download an engine.
  run('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--global=false', '--prefix', '.']);
}

function hashSources() {
  const hash = createHash('sha256');
  const list = (entry) =>
    statSync(entry).isDirectory() ? readdirSync(entry).flatMap((name) => list(`${entry}/${name}`)) : [entry];
  for (const file of SOURCES.flatMap(list)) {
    if (!/\/generated\/|\.test\.ts$/.test(file)) hash.update(file).update(readFileSync(file));
  }
  return hash.digest('hex');
}

/** Builds unless the last build had the same sources. */
export function build() {
  const sources = hashSources();
  if (existsSync(BUILD_STAMP) && existsSync('dist') && readFileSync(BUILD_STAMP, 'utf8') === sources) return;
  const node = (...args) => run(process.execPath, args, { env: { NODE_ENV: 'production' } });
  node('--import', 'tsx', 'scripts/schema.ts', 'generate');
  node('scripts/build-cli.js');
  node('--import', 'tsx', 'scripts/openapi/build.ts');
  // Turbopack's output reaches external packages through symbolic links, which `npm pack` drops.
  node('node_modules/next/dist/bin/next', 'build', '--webpack');
  writeFileSync(BUILD_STAMP, sources);
}

/** Debian's own build where it can be installed, and otherwise Playwright's. */
export function installBrowser() {
  if (findBrowser() || existsSync(createRequire(import.meta.url)('@playwright/test').chromium.executablePath())) return;
  const isDebian = existsSync('/etc/os-release') && /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8'));
  if (isDebian && process.getuid() === 0) {
    run('apt-get', ['update', '-qq']);
    run('apt-get', ['install', '-y', '-qq', 'chromium'], { env: { DEBIAN_FRONTEND: 'noninteractive' } });
  } else run(process.execPath, ['node_modules/@playwright/test/cli.js', 'install', '--with-deps', 'chromium']);
}
