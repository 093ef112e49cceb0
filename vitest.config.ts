import { defaultExclude, defineConfig } from 'vitest/config';

const STORE = '**/*.store.test.ts';
const CONFORMANCE = '**/*.conformance.test.ts';
const SPARK = '**/*.spark.test.ts';

const FAULTS = 'test/faults/*.test.ts';

const BUILD = 'test/support/build-cli.ts';

const postgres = process.env.WEIR_TEST_POSTGRES_URL;

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    // These only end a test that hangs, so they leave room for a slow, busy machine.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    // Loading the packages anew would cost each file about two seconds.
    isolate: false,
    maxWorkers: 2,
    setupFiles: ['test/support/setup.ts'],
    projects: [
      {
        extends: true,
        test: { name: 'faults', include: [FAULTS], globalSetup: BUILD, fileParallelism: false, testTimeout: 3_600_000 },
      },
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['**/*.test.ts'],
          exclude: [...defaultExclude, '.*/**', STORE, CONFORMANCE, SPARK, FAULTS],
        },
      },
      { extends: true, test: { name: 'sqlite', include: [STORE], globalSetup: BUILD } },
      {
        extends: true,
        test: {
          name: 'postgres',
          include: postgres ? [STORE] : [],
          env: { WEIR_TEST_DATABASE: 'postgres' },
          globalSetup: BUILD,
        },
      },
      {
        extends: true,
        test: { name: 'conformance', include: process.env.WEIR_SHARED_DIR ? [CONFORMANCE] : [], globalSetup: BUILD },
      },
      {
        extends: true,
        test: {
          name: 'spark',
          include: process.env.WEIR_TEST_SPARK_PYTHON ? [SPARK] : [],
          globalSetup: 'test/support/databricks/spark-setup.ts',
          fileParallelism: false,
        },
      },
    ],
  },
});
