import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import { test as base, expect } from '@playwright/test';
import { serveWeir, weir } from '../test/support/cli';

export { expect };

export const fixture = (name) => path.join(import.meta.dirname, '../test/fixtures', name);

/**
 * Each test gets a server on an empty store. `app.run` runs a command on that store, and `app.dir` is for scratch files.
 * Override the `serverEnv` fixture to give the server more variables. A script error in the page fails the test.
 */
export const test = base.extend<{ serverEnv: Record<string, string>; app: any }>({
  serverEnv: [{}, { option: true }],
  app: async ({ serverEnv }, use) => {
    const dir = mkdtempSync(path.join(tmpdir(), 'weir-e2e-'));
    const env = { WEIR_DATA_DIR: path.join(dir, 'store'), DATABASE_URL: '', ...serverEnv };
    const server = await serveWeir({ env });
    await use({
      url: server.url,
      dir,
      output: server.output,
      run: (args, options?) => weir(args, { ...options, env }),
    });
    await server.stop();
    rmSync(dir, { recursive: true, force: true });
  },
  baseURL: ({ app }, use) => use(app.url),
  page: async ({ page }, use) => {
    const errors: string[] = [];
    page.on('pageerror', (error) => errors.push(error.message));
    await use(page);
    expect(errors).toEqual([]);
  },
});

/** Looks again after a finding, because text that is fading, such as a toast's, has low contrast for a moment. */
export async function expectAccessible(page) {
  const findSerious = async () =>
    (await new AxeBuilder({ page }).analyze()).violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html).join(' ')}`);
  await expect.poll(findSerious).toEqual([]);
}
