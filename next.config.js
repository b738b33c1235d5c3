const securityHeaders = {
  'Content-Security-Policy': "frame-ancestors 'none'; object-src 'none'; base-uri 'self'",
  'X-Content-Type-Options': 'nosniff',
  'X-Frame-Options': 'DENY',
  'Referrer-Policy': 'same-origin',
  'Permissions-Policy': 'camera=(), microphone=(), geolocation=()',
};

/** @type {import('next').NextConfig} */
const config = {
  output: 'standalone',
  distDir: process.env.NEXT_DIST_DIR || '.next',
  outputFileTracingRoot: import.meta.dirname,
  outputFileTracingExcludes: { '*': ['node_modules/@img/**', 'node_modules/sharp/**'] },
  serverExternalPackages: [
    '@electric-sql/pglite',
    '@google-cloud/compute',
    'google-auth-library',
    'google-gax',
    'pg-boss',
  ],
  images: { unoptimized: true },
  poweredByHeader: false,
  agentRules: false,
  allowedDevOrigins: ['127.0.0.1'],
  // `npm run typecheck` does this, so that a first start doesn't wait for it.
  typescript: { ignoreBuildErrors: true },
  // A draft travels whole, and a URL map alone can be 1 MB.
  experimental: { serverActions: { bodySizeLimit: '16mb' } },
  headers: async () => [
    { source: '/:path*', headers: Object.entries(securityHeaders).map(([key, value]) => ({ key, value })) },
  ],
};

export default config;
