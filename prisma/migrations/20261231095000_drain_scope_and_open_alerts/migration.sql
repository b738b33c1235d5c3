-- AlterTable
ALTER TABLE "Delivery" ADD COLUMN     "driftId" TEXT,
ADD COLUMN     "driftLink" TEXT;

-- AlterTable
ALTER TABLE "Drain" ADD COLUMN     "onlyIn" TEXT;

-- AlterTable
ALTER TABLE "DrainedBackend" ADD COLUMN     "notKept" BOOLEAN NOT NULL DEFAULT false;

-- CreateIndex
CREATE INDEX "Delivery_driftLink_idx" ON "Delivery"("driftLink");
