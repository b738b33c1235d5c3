import type { Route } from '../route';
import { BATCH_ROUTES } from './batches';
import { CERTIFICATE_ROUTES } from './certificates';
import { APPLY_ROUTES, CHANGE_ROUTES } from './changes';
import { DRAFT_ROUTES } from './drafts';
import { DRIFT_ROUTES } from './drift';
import { EXCHANGE_ROUTES } from './exchange';
import { FINDING_ROUTES } from './findings';
import { LOAD_BALANCER_ROUTES } from './load-balancers';
import { NOTIFICATION_ROUTES } from './notifications';
import { ON_CALL_ROUTES } from './on-call';
import { POLICY_ROUTES } from './policies';
import { PROJECT_ROUTES } from './projects';
import { FOLLOW_UP_ROUTES, PROPOSAL_ROUTES } from './proposals';
import { PUBLISH_ROUTES } from './published';
import { ROLLOUT_ROUTES } from './rollouts';
import { SEARCH_ROUTES } from './search';
import { SHARING_ROUTES } from './sharing';
import { TEAM_ROUTES } from './team';
import { TEAM_RULE_ROUTES } from './team-rules';
import { TRAFFIC_ROUTES } from './traffic';
import { WINDOW_ROUTES } from './windows';

/** A route's key is its operation's id in the OpenAPI document. */
const BY_TAG: Record<string, Record<string, Route>> = {
  Projects: PROJECT_ROUTES,
  'Load balancers': { ...LOAD_BALANCER_ROUTES, ...TRAFFIC_ROUTES },
  'Cloud Armor': POLICY_ROUTES,
  Certificates: CERTIFICATE_ROUTES,
  Drafts: DRAFT_ROUTES,
  Changes: {
    ...PROPOSAL_ROUTES,
    ...CHANGE_ROUTES,
    ...APPLY_ROUTES,
    ...FOLLOW_UP_ROUTES,
    ...SHARING_ROUTES,
    ...PUBLISH_ROUTES,
  },
  Batches: BATCH_ROUTES,
  'Team rules': TEAM_RULE_ROUTES,
  'Schedules and freezes': WINDOW_ROUTES,
  'On call': ON_CALL_ROUTES,
  Rollouts: ROLLOUT_ROUTES,
  Drift: DRIFT_ROUTES,
  Findings: FINDING_ROUTES,
  'Import and export': EXCHANGE_ROUTES,
  Notifications: NOTIFICATION_ROUTES,
  Search: SEARCH_ROUTES,
  Team: TEAM_ROUTES,
};

export const ROUTES = Object.entries(BY_TAG).flatMap(([tag, routes]) =>
  Object.entries(routes).map(([name, route]) => ({ ...route, name, tag })),
);
