import path from 'node:path';
import { z } from 'zod';
import { UserError } from './errors';

/** Reads environment variables against a schema whose messages say what to set. An empty variable counts as unset. */
export function readEnvironment<Schema extends z.ZodObject>(schema: Schema): z.output<Schema> {
  const names = Object.keys(schema.shape).filter((name) => process.env[name]);
  const result = schema.safeParse(Object.fromEntries(names.map((name) => [name, process.env[name]])));
  if (result.success) return result.data;
  throw new UserError(result.error.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`).join('\n'));
}

const environment = z.object({
  WEIR_DATA_DIR: z.string().default('.weir'),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'set it to a postgresql:// address, or unset it to use SQLite in WEIR_DATA_DIR')
    .optional(),
  WEIR_URL: z
    .url({ protocol: /^https?$/, error: 'set it to the address that people open, such as https://weir.example.com' })
    .optional(),
  WEIR_MAX_UPLOAD_MB: z.coerce.number('set it to a number of megabytes').positive().default(4096),
  WEIR_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
});

export interface Settings {
  dataDir: string;
  databaseUrl: string | undefined;
  /** The address that people open, where that is not the one that the server binds to. */
  publicUrl: string | undefined;
  maxUploadBytes: number;
  logLevel: string;
}

export function settings(): Settings {
  const values = readEnvironment(environment);
  return {
    dataDir: path.resolve(values.WEIR_DATA_DIR),
    databaseUrl: values.DATABASE_URL,
    publicUrl: values.WEIR_URL && new URL(values.WEIR_URL).origin,
    maxUploadBytes: values.WEIR_MAX_UPLOAD_MB * 1024 * 1024,
    logLevel: values.WEIR_LOG_LEVEL,
  };
}

/** A path inside the data directory. */
export function dataPath(...parts: string[]): string {
  return path.join(settings().dataDir, ...parts);
}
