-- The sandbox can be reset. Every other project's revisions stay append-only.
CREATE FUNCTION is_in_sandbox(load_balancer_id text) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (
        SELECT FROM "LoadBalancer" l JOIN "Project" p ON p.id = l."projectId"
        WHERE l.id = load_balancer_id AND p.connection = 'sandbox'
    )
$$;

DROP TRIGGER append_only ON "Revision";
CREATE TRIGGER append_only BEFORE UPDATE ON "Revision" FOR EACH ROW EXECUTE FUNCTION refuse_rewrite();
CREATE TRIGGER kept BEFORE DELETE ON "Revision" FOR EACH ROW
    WHEN (NOT is_in_sandbox(OLD."loadBalancerId")) EXECUTE FUNCTION refuse_rewrite();
