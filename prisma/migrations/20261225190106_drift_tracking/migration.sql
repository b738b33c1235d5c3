-- DropForeignKey
ALTER TABLE "DriftEvent" DROP CONSTRAINT "DriftEvent_driftId_fkey";

-- DropIndex
DROP INDEX "Operation_projectId_link_seenAt_idx";

-- AlterTable
ALTER TABLE "Drift" ADD COLUMN     "field" TEXT NOT NULL DEFAULT '',
ADD COLUMN     "kind" TEXT NOT NULL DEFAULT 'changed',
ADD COLUMN     "projectId" TEXT,
ADD COLUMN     "rank" INTEGER NOT NULL DEFAULT 2,
ADD COLUMN     "searchText" TEXT NOT NULL DEFAULT '',
ADD COLUMN     "snoozedUntil" TIMESTAMP(3);

-- AlterTable
ALTER TABLE "DriftEvent" ADD COLUMN     "loadBalancerId" TEXT,
ADD COLUMN     "projectId" TEXT;

-- AlterTable
ALTER TABLE "LoadBalancer" ADD COLUMN     "facts" JSON,
ADD COLUMN     "forgotten" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "policies" JSON NOT NULL DEFAULT '[]',
ADD COLUMN     "policyLinks" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "searchText" TEXT NOT NULL DEFAULT '';

-- AlterTable
ALTER TABLE "Operation" ADD COLUMN     "done" BOOLEAN NOT NULL DEFAULT true,
ADD COLUMN     "spent" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "Project" ADD COLUMN     "expectedWriters" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "operationsReadAt" TIMESTAMP(3);

-- AlterTable
ALTER TABLE "Snapshot" ADD COLUMN     "endedBy" JSON,
ADD COLUMN     "madeBy" JSON;

-- CreateTable
CREATE TABLE "DriftTally" (
    "day" DATE NOT NULL,
    "projectId" TEXT NOT NULL,
    "field" TEXT NOT NULL,
    "opened" INTEGER NOT NULL DEFAULT 0,
    "closed" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "DriftTally_pkey" PRIMARY KEY ("day","projectId","field")
);

-- CreateTable
CREATE TABLE "IgnoreRule" (
    "id" TEXT NOT NULL,
    "loadBalancerId" TEXT NOT NULL,
    "link" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "reason" TEXT NOT NULL,
    "authorName" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" TIMESTAMP(3),
    "endedAt" TIMESTAMP(3),

    CONSTRAINT "IgnoreRule_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "IgnoreRule_loadBalancerId_endedAt_idx" ON "IgnoreRule"("loadBalancerId", "endedAt");

-- CreateIndex
CREATE INDEX "IgnoreRule_endedAt_expiresAt_idx" ON "IgnoreRule"("endedAt", "expiresAt");

-- CreateIndex
CREATE INDEX "Drift_closedAt_rank_idx" ON "Drift"("closedAt", "rank");

-- CreateIndex
CREATE INDEX "Drift_projectId_openedAt_idx" ON "Drift"("projectId", "openedAt");

-- CreateIndex
CREATE INDEX "Drift_field_openedAt_idx" ON "Drift"("field", "openedAt");

-- CreateIndex
CREATE INDEX "DriftEvent_at_id_idx" ON "DriftEvent"("at", "id");

-- CreateIndex
CREATE INDEX "DriftEvent_projectId_at_id_idx" ON "DriftEvent"("projectId", "at", "id");

-- CreateIndex
CREATE INDEX "DriftEvent_loadBalancerId_at_id_idx" ON "DriftEvent"("loadBalancerId", "at", "id");

-- CreateIndex
CREATE INDEX "Operation_projectId_spent_idx" ON "Operation"("projectId", "spent");

-- CreateIndex
CREATE INDEX "Snapshot_projectId_link_seenAt_idx" ON "Snapshot"("projectId", "link", "seenAt");

-- AddForeignKey
ALTER TABLE "DriftEvent" ADD CONSTRAINT "DriftEvent_driftId_fkey" FOREIGN KEY ("driftId") REFERENCES "Drift"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "IgnoreRule" ADD CONSTRAINT "IgnoreRule_loadBalancerId_fkey" FOREIGN KEY ("loadBalancerId") REFERENCES "LoadBalancer"("id") ON DELETE RESTRICT ON UPDATE CASCADE;


-- Fill the new columns of existing rows
UPDATE "Drift" SET
    "projectId" = "LoadBalancer"."projectId",
    "kind" = CASE WHEN "path" = '' THEN 'deleted' ELSE 'changed' END,
    "rank" = array_position(ARRAY['critical', 'high', 'medium', 'low'], "severity") - 1,
    "field" = substring("link" from '([^/]+)/[^/]+$') || ' ' || regexp_replace("path", '\[[^]]*\]', '[0]', 'g'),
    "searchText" = lower("LoadBalancer"."name" || ' ' || substring("link" from '[^/]+$') || ' ' || "path")
FROM "LoadBalancer" WHERE "LoadBalancer"."id" = "Drift"."loadBalancerId";
UPDATE "DriftEvent" SET "projectId" = "Drift"."projectId", "loadBalancerId" = "Drift"."loadBalancerId"
FROM "Drift" WHERE "Drift"."id" = "DriftEvent"."driftId";
UPDATE "Operation" SET "spent" = true;
INSERT INTO "DriftTally" ("day", "projectId", "field", "opened", "closed")
SELECT "at"::date, "Drift"."projectId", "field",
    count(*) FILTER (WHERE "DriftEvent"."kind" = 'opened'), count(*) FILTER (WHERE "DriftEvent"."kind" = 'closed')
FROM "DriftEvent" JOIN "Drift" ON "Drift"."id" = "driftId" GROUP BY 1, 2, 3;
ALTER TABLE "Drift" ALTER COLUMN "projectId" SET NOT NULL;
ALTER TABLE "DriftEvent" ALTER COLUMN "projectId" SET NOT NULL, ALTER COLUMN "loadBalancerId" SET NOT NULL;
