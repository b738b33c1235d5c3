-- AlterTable
ALTER TABLE "Change" ADD COLUMN     "unmetRules" TEXT[] DEFAULT ARRAY[]::TEXT[];
