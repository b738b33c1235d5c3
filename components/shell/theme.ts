/** Holds `light` or `dark`. Without it, the system's setting decides. */
export const THEME_COOKIE = 'plumbline-theme';
