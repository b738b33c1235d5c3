import type { Titled } from '@/lib/catalog/graph/outline';
import type { CertificateStatus, HostCertificate } from '@/lib/journey/host-certificates';
import type { Link } from '@/lib/model/link';
import type { Time } from '@/lib/model/time';
import type { Trouble } from '@/lib/plan/types';
import type { ProjectRef } from './projects';

export type CertificateSummary = {
  link: Link;
  isManaged: boolean;
  hosts: string[];
  /** `unchecked` where the last scan could not read it, so that the rest may be out of date. */
  status: CertificateStatus | 'unchecked';
  expiresAt?: Time;
};

type Named = { id: string; name: string };

export type DomainView = {
  host: string;
  state: HostCertificate['state'];
  certificate?: CertificateSummary;
  /** The entry of a map that serves it. */
  entry?: Link;
  /** On a map: the load balancer that the entry is part of. */
  owner?: Named;
  /** Whether "Remove a domain" has anything to take away here. */
  isRemovable: boolean;
};

/** Which certificate serves each host of a load balancer or of a certificate map, as last scanned. */
export type DomainsView = {
  /** Those that need attention first. */
  domains: DomainView[];
  /** Its certificates that serve no host at present, such as one that is to take over. */
  idle: CertificateSummary[];
  /** `otherHosts` counts the entries that are not among `domains`. */
  maps: { link: Link; otherHosts: number }[];
  /** Why certificates are not issued or renewed, with the DNS records that they need. */
  troubles: Trouble[];
  /** Why Certificate Manager could not be read. */
  notChecked?: string;
};

export type CertificateListing = CertificateSummary & {
  project: ProjectRef;
  /** The load balancers and maps whose requests it touches. */
  users: Titled[];
};

export type CertificatePage = {
  certificates: CertificateListing[];
  total: number;
  /** The projects whose certificates may be missing or out of date. */
  notChecked: { project: ProjectRef; message: string }[];
};
