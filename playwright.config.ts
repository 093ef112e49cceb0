import { defineConfig } from '@playwright/test';
import { findBrowser } from './scripts/find-browser.js';

export default defineConfig({
  testDir: 'e2e',
  workers: process.env.WEIR_TEST_DEV ? 1 : 2,
  // These only end a test that hangs, so they leave room for a slow, busy machine.
  timeout: 400_000,
  expect: { timeout: 90_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    viewport: { width: 1440, height: 900 },
    screenshot: 'only-on-failure',
    launchOptions: { executablePath: findBrowser() },
  },
});
