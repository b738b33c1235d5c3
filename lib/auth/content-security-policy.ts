/** Only the console's own scripts run, and a page talks to nobody else. */
export function contentSecurityPolicy(nonce: string): string {
  // React's development build needs eval for its stack traces.
  const development = process.env.NODE_ENV === 'development' ? " 'unsafe-eval'" : '';
  return [
    "default-src 'none'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'${development}`,
    // Diagrams place things with style attributes, and dialogs add a style element to lock scrolling.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "font-src 'self'",
    "connect-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    "object-src 'none'",
    "frame-ancestors 'none'",
  ].join('; ');
}
