import { defineConfig } from '@playwright/test';
import { findBrowser } from './scripts/find-browser.js';

export default defineConfig({
  testDir: 'e2e',
  workers: process.env.WEIR_TEST_DEV ? 1 : 2,
  timeout: process.env.WEIR_TEST_DEV ? 400_000 : 120_000,
  expect: { timeout: process.env.WEIR_TEST_DEV ? 90_000 : 30_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    viewport: { width: 1440, height: 900 },
    screenshot: 'only-on-failure',
    launchOptions: { executablePath: findBrowser() },
  },
});
