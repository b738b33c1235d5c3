import { asList, type Json } from '@/lib/model/json';
import type { Resource } from '@/lib/model/resource';

export type PortRange = { from: number; to: number };

export const ALL_PORTS: PortRange = { from: 1, to: 65535 };

/** Reads `80`, `80-80` or `8000-8080`. */
export function parsePortRange(value: Json | undefined): PortRange | undefined {
  const match = typeof value === 'object' ? null : /^(\d+)(?:-(\d+))?$/.exec(String(value));
  return match ? { from: Number(match[1]), to: Number(match[2] ?? match[1]) } : undefined;
}

/** The ports that a forwarding rule listens on. One that names none takes all. */
export function portsOf(rule: Resource): PortRange[] {
  const written = [...asList(rule.ports), ...(rule.portRange ? [rule.portRange] : [])];
  if (rule.allPorts === true || written.length === 0) return [ALL_PORTS];
  return written.flatMap((ports) => parsePortRange(ports) ?? []);
}

export const holdsPort = (ranges: PortRange[], port: number): boolean =>
  ranges.some(({ from, to }) => from <= port && port <= to);
