'use client';

import { useQueryClient } from '@tanstack/react-query';
import { useEffect } from 'react';
import { callApi } from '@/lib/http/client';
import { revisionEndpoint } from '@/lib/http/endpoints';

const POLL_MS = 3000;

/** All data in the cache is at least as new as this revision of the store. */
let known = Infinity;

/** Stands beside data that the server rendered, with the revision that it read before that data. */
export function DataAsOf({ revision }: { revision: number }): null {
  useEffect(() => {
    known = Math.min(known, revision);
  }, [revision]);
  return null;
}

/** Refetches the page's data whenever the store has moved on. */
export function useLiveRefresh(): void {
  const client = useQueryClient();
  useEffect(() => {
    const timer = setInterval(async () => {
      if (document.hidden) return;
      const answer = await callApi(revisionEndpoint, {}).catch(() => null);
      if (!answer || answer.revision === known) return;
      known = answer.revision;
      const underWay = client.getQueryCache().findAll({ fetchStatus: 'fetching' });
      await client.invalidateQueries({}, { cancelRefetch: false });
      // These may have read before the change.
      await client.invalidateQueries({ predicate: (query) => underWay.includes(query) }, { cancelRefetch: false });
    }, POLL_MS);
    return () => clearInterval(timer);
  }, [client]);
}
