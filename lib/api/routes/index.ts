import type { Route } from '../route';
import { APPLY_ROUTES } from './applying';
import { CHANGE_ROUTES } from './changes';
import { DRAFT_ROUTES } from './drafts';
import { DRIFT_ROUTES } from './drift';
import { EXCHANGE_ROUTES } from './exchange';
import { FOLLOW_UP_ROUTES } from './follow-ups';
import { LOAD_BALANCER_ROUTES } from './load-balancers';
import { NOTIFICATION_ROUTES } from './notifications';
import { PROJECT_ROUTES } from './projects';
import { PROPOSAL_ROUTES } from './proposals';
import { SHARING_ROUTES } from './sharing';
import { TEAM_ROUTES } from './team';

export const ROUTES_BY_TAG: Record<string, Route[]> = {
  Projects: PROJECT_ROUTES,
  'Load balancers': LOAD_BALANCER_ROUTES,
  Drafts: DRAFT_ROUTES,
  Changes: [...PROPOSAL_ROUTES, ...CHANGE_ROUTES, ...APPLY_ROUTES, ...FOLLOW_UP_ROUTES, ...SHARING_ROUTES],
  Drift: DRIFT_ROUTES,
  'Import and export': EXCHANGE_ROUTES,
  Notifications: NOTIFICATION_ROUTES,
  Team: TEAM_ROUTES,
};

export const ROUTES = Object.values(ROUTES_BY_TAG).flat();
