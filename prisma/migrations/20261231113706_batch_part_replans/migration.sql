-- AlterTable
ALTER TABLE "BatchPart" ADD COLUMN     "replans" INTEGER NOT NULL DEFAULT 0;
