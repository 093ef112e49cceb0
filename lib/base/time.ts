export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** A span of epoch milliseconds that includes `from` and excludes `to`. */
export interface Range {
  from: number;
  to: number;
}

export function floorTo(at: number, width: number): number {
  return Math.floor(at / width) * width;
}

export function ceilTo(at: number, width: number): number {
  return Math.ceil(at / width) * width;
}

/** The UTC calendar month of a time, or one that many months later. */
export function monthOf(at: number, later = 0): Range {
  const date = new Date(at);
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth() + later];
  return { from: Date.UTC(year, month), to: Date.UTC(year, month + 1) };
}

export function toIso(at: number | bigint): string {
  return new Date(Number(at)).toISOString();
}
