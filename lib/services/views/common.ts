/** ISO 8601, in UTC. */
export type Time = string;

export type Permission = { allowed: true } | { allowed: false; reason: string };
