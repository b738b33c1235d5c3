import type { ActionFailure, ActionResult } from '@/components/ui/use-action';
import type { LoadBalancerDocument } from '@/lib/model/document';

export interface StoredDraft {
  version: number;
  document: LoadBalancerDocument;
}

export type SaveDraft = (draft: StoredDraft) => Promise<ActionResult<StoredDraft | 'conflict'>>;

export type SaveStatus = { state: 'saved' | 'saving' | 'conflict' } | { state: 'failed'; message: string };

const QUIET_MS = 700;
const NO_ANSWER: ActionFailure = { ok: false, message: 'The console did not answer.' };
const CONFLICT: ActionFailure = {
  ok: false,
  message: 'This draft was changed somewhere else. Reload to see it.',
};

/** Saves the latest document once typing pauses, one request at a time, each on top of the last version. */
export class DraftSaver {
  private latest: LoadBalancerDocument;
  private saved: LoadBalancerDocument;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private conflicted = false;

  constructor(
    private stored: StoredDraft,
    private readonly save: SaveDraft,
    private readonly onStatus: (status: SaveStatus) => void,
    private readonly onStored: (sent: LoadBalancerDocument, stored: StoredDraft) => void,
  ) {
    this.latest = this.saved = stored.document;
  }

  update(document: LoadBalancerDocument): void {
    if (document === this.stored.document && this.latest === this.saved) this.latest = this.saved = document;
    if (document === this.latest || this.conflicted) return;
    this.latest = document;
    this.onStatus({ state: 'saving' });
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.flush(), QUIET_MS);
  }

  /** Saves now, and gives the version that holds the latest document. */
  flush(): Promise<ActionResult<number>> {
    clearTimeout(this.timer);
    const result = this.queue.then(() => this.send());
    this.queue = result;
    return result;
  }

  private async send(): Promise<ActionResult<number>> {
    if (this.conflicted) return CONFLICT;
    const document = this.latest;
    if (document !== this.saved) {
      const result = await this.save({ version: this.stored.version, document }).catch(() => NO_ANSWER);
      if (!result.ok) {
        this.onStatus({ state: 'failed', message: result.message });
        return result;
      }
      if (result.value === 'conflict') {
        this.conflicted = true;
        this.onStatus({ state: 'conflict' });
        return CONFLICT;
      }
      this.saved = document;
      this.stored = result.value;
      this.onStored(document, result.value);
    }
    if (this.latest === this.saved) this.onStatus({ state: 'saved' });
    return { ok: true, value: this.stored.version };
  }
}
