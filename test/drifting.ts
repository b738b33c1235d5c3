import { scanNow } from '@/lib/services/drift/scan';

/** Ways to move the sandbox of a console from `useConsole`, and to see what Plumbline makes of it. */
export const drifting = (app) => ({
  async scanned(name) {
    await scanNow(app.author, app.projectId);
    return app.loadBalancer(name);
  },
  /** As Google itself does: with no call, and so with no operation. */
  rewrite(link, fields) {
    const state = app.emulator.exportState();
    const isIt = ({ body }) => body.selfLink.endsWith(link);
    if (!state.entries.some(isIt)) throw new Error(`The sandbox has no ${link}.`);
    const entries = state.entries.map((entry) =>
      isIt(entry) ? { ...entry, body: { ...entry.body, ...fields } } : entry,
    );
    app.emulator.importState({ ...state, entries });
  },
});
