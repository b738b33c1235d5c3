import { textOf } from '@/components/exchange/read-sources';
import type { ActionResult } from '@/components/ui/use-action';
import { DocumentError } from '@/lib/formats/document-error';
import { importTexts } from '@/lib/formats/import';
import { reviewAsMarkdown, SCOPE, verdictOf } from '@/lib/formats/review/report';
import { NO_PLAN, reviewPlan, type Review } from '@/lib/formats/review/review';

export type ReviewedPlan = Review & { file: string; verdict: string; scope: string; markdown: string };

/** Runs in the browser, because a plan holds secrets. */
export async function readPlan(file: File): Promise<ActionResult<ReviewedPlan>> {
  try {
    const review = reviewPlan(importTexts([await textOf(file)], { unlessPlan: NO_PLAN }));
    const words = { verdict: verdictOf(review), scope: SCOPE, markdown: reviewAsMarkdown(review) };
    return { ok: true, value: { ...review, ...words, file: file.name } };
  } catch (error) {
    if (error instanceof DocumentError) return { ok: false, message: error.message };
    throw error;
  }
}
