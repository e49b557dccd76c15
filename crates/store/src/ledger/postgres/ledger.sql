-- The ledger's archive. Replicas take turns to write it, by locking the row of `ledger`.

CREATE TABLE ledger (
  -- Tells the states of two storages apart.
  identity bytea,
  -- The log's, when the ledger was last brought in step with it. A replica of another epoch may not use it.
  epoch bigint,
  -- It has every change up to this event.
  through bigint NOT NULL,
  -- The number of its last record, which shows if that is deleted from outside.
  newest bigint,
  -- An operator sets this to go on without what is missing.
  accepted_loss bigint
);
CREATE UNIQUE INDEX ledger_has_one_row ON ledger ((true));
INSERT INTO ledger (through) VALUES (0);

-- The columns from `time` on repeat `record` for SQL to read, and are NULL where it is no payment.
CREATE TABLE records (
  number bigint PRIMARY KEY, id_digest bigint, time timestamptz, id text, status text, amount numeric, counted numeric,
  currency text, keys text[], record bytea NOT NULL
) WITH (vacuum_truncate = false, autovacuum_vacuum_scale_factor = 0.02);
CREATE INDEX ON records (id_digest) WHERE id_digest IS NOT NULL;

-- A search by time and a rollback pass over pages without reading them.
CREATE TABLE summaries (page bigint PRIMARY KEY, earliest bigint NOT NULL, revision bigint NOT NULL)
  WITH (vacuum_truncate = false);

-- Every batch rewrites the rows of the newest period, however many older ones there are.
CREATE TABLE key_index (bucket bigint PRIMARY KEY, entries bytea NOT NULL) WITH (
  vacuum_truncate = false, toast.vacuum_truncate = false,
  autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 20000
);
ALTER TABLE key_index ALTER entries SET STORAGE EXTERNAL;

-- The join makes it read-only, and hides a restore until that is whole.
CREATE VIEW payments AS
  SELECT number, id, time, status, amount, counted, currency, keys FROM records, ledger
  WHERE status IS NOT NULL AND number <= ledger.through;
COMMENT ON VIEW payments IS 'The payments of realtime-statistic, up to about ten seconds ago. Denied decisions are not among them.';

-- Every read begins with this. A database that has gone back must give an error, and never "absent".
CREATE FUNCTION is_as_seen(seen bigint[]) RETURNS boolean LANGUAGE plpgsql STABLE
SET enable_seqscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
  PERFORM FROM state, ledger
  WHERE state.epoch = seen[1] AND ledger.epoch = seen[1] AND through >= seen[4]
    AND (seen[2] <= trimmed OR EXISTS (SELECT FROM entries WHERE number = seen[2] AND token = seen[3]))
    AND (ledger.newest IS NULL OR EXISTS (SELECT FROM records WHERE number = ledger.newest));
  IF NOT FOUND THEN RAISE 'the ledger is not as this replica last saw it'; END IF;
  RETURN true;
END $$;

-- Every decision asks this, so it keeps its plan and needs no transaction around it.
CREATE FUNCTION records_with_ids(schema text, seen bigint[], digests bigint[]) RETURNS SETOF bytea LANGUAGE plpgsql STABLE
SET enable_seqscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
  PERFORM set_config('search_path', schema, true);
  RETURN QUERY SELECT record FROM records WHERE is_as_seen(seen) AND id_digest = ANY (digests);
END $$;

