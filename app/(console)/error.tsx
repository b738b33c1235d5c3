'use client';

// Here too, so that a page that fails keeps the navigation.
export { default } from '../error';
