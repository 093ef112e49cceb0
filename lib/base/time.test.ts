import { expect, test } from 'vitest';
import { monthOf, toIso } from './time';

test.each([
  ['2026-03-31T23:59:59Z', -1, '2026-02-01', '2026-03-01'],
  ['2026-01-01T00:00:00Z', -1, '2025-12-01', '2026-01-01'],
  ['2026-12-15T12:00:00Z', 0, '2026-12-01', '2027-01-01'],
])('the month of %s, moved by %d', (at, later, ...days) => {
  const { from, to } = monthOf(Date.parse(at), later);
  expect([toIso(from), toIso(to)]).toEqual(days.map((day) => `${day}T00:00:00.000Z`));
});
