'use client';

import type { ReactNode } from 'react';
import { RouteTester } from '@/components/load-balancer/routing/route-tester';
import { routingRows } from '@/components/load-balancer/routing/routing-rows';
import { RuleList } from '@/components/load-balancer/routing/rule-list';
import { nameOf, type Resource } from '@/lib/model/resource';

/** A live URL map to read and to try, which takes no draft and no right to edit. */
export function LiveRouting({ urlMap, classic }: { urlMap: Resource; classic: boolean }): ReactNode {
  return (
    <>
      <RuleList title={`Routing in ${nameOf(urlMap)}`} rows={routingRows(urlMap)} />
      <RouteTester urlMap={urlMap} classic={classic} />
    </>
  );
}
