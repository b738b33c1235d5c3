-- Retention deletes a closed drift whole. Its events may go with it, and in no other way.
DROP TRIGGER append_only ON "DriftEvent";
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE ON "DriftEvent" FOR EACH ROW
    WHEN (pg_trigger_depth() = 0) EXECUTE FUNCTION refuse_rewrite();
