-- Only live rows are indexed. A plan marks those that still have the default.
ALTER TABLE "Snapshot" ADD COLUMN "marks" INTEGER[] DEFAULT ARRAY[]::INTEGER[];
UPDATE "Snapshot" SET "marks" = ARRAY[0] WHERE "goneAt" IS NULL;
ALTER TABLE "Snapshot" ALTER COLUMN "marks" SET DEFAULT ARRAY[0]::INTEGER[];

-- Every search would read the list of pending entries, and the embedded database has no autovacuum to empty it.
CREATE INDEX "Snapshot_marks_idx" ON "Snapshot" USING GIN ("marks") WITH (fastupdate = off);

CREATE INDEX "Operation_projectId_at_idx" ON "Operation"("projectId", "at");
