-- AlterTable
ALTER TABLE "LoadBalancer" ADD COLUMN     "services" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "sortKey" TEXT NOT NULL DEFAULT '',
ADD COLUMN     "title" TEXT NOT NULL DEFAULT '',
ADD COLUMN     "type" TEXT;

-- CreateIndex
CREATE INDEX "Snapshot_projectId_collection_goneAt_link_idx" ON "Snapshot"("projectId", "collection", "goneAt", "link");

CREATE FUNCTION fill_list_columns() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  -- PostgreSQL stores a null character or half a surrogate pair in JSON, but cannot unpack it.
  facts json := regexp_replace(NEW.facts::text, '\\u(?:0000|d[89a-f][0-9a-f]{2})', '\\ufffd', 'g');
BEGIN
  NEW.title := COALESCE(facts ->> 'title', NEW.name);
  NEW."sortKey" := regexp_replace(
    regexp_replace(lower(NEW.title), '[0-9]+', '0000000000\&', 'g'), '0*([0-9]{10,})', '\1', 'g');
  NEW.type := facts ->> 'type';
  -- GKE's Gateway gives each URL map a service that has no backends and gets no requests.
  NEW.services := ARRAY(
    SELECT link FROM unnest(NEW.footprint || NEW."foreign") AS link
    WHERE (link LIKE '%/backendServices/%' OR link LIKE '%/targetPools/%')
      AND link !~ '/gke(?:gw|mcg)[^/]*-gw-serve(?:404|500)-[^/]*$');
  RETURN NEW;
END $$;

CREATE TRIGGER listed BEFORE INSERT OR UPDATE OF name, facts, footprint, "foreign" ON "LoadBalancer"
  FOR EACH ROW EXECUTE FUNCTION fill_list_columns();

UPDATE "LoadBalancer" SET name = name;
