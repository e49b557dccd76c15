-- The log. Each step is one function, so that no lock is held while the server waits for a replica.
-- Times are in milliseconds. A snapshot is described as {id, number, token, bytes}.

CREATE TABLE state (
  format integer NOT NULL,
  oldest bigint[], newest bigint[],
  -- The id of the last snapshot that replaced the log.
  epoch bigint,
  -- The entries up to this one count as deleted.
  trimmed bigint NOT NULL DEFAULT 0,
  -- Who is storing a snapshot.
  writer bigint, purpose text, draft bigint, writer_seen bigint,
  -- Which server this was, and when the roll call under way began.
  server text, roll_call bigint
);
CREATE UNIQUE INDEX state_has_one_row ON state ((true));
INSERT INTO state (format) VALUES (0);

-- No later entry is before this time. Every read moves it on, which in a table would leave a dead row.
CREATE SEQUENCE log_time MINVALUE -9223372036854775807 START 0;

-- Giving space back to the disk would lock them. Compressing costs more than it saves.
CREATE TABLE entries (
  number bigint PRIMARY KEY, after_token bigint NOT NULL, token bigint NOT NULL, time bigint NOT NULL,
  wall bigint NOT NULL, is_barrier boolean NOT NULL, commands bytea NOT NULL
) WITH (vacuum_truncate = false, toast.vacuum_truncate = false);
CREATE TABLE chunks (
  snapshot bigint, place bigint, bytes bytea NOT NULL, PRIMARY KEY (snapshot, place)
) WITH (vacuum_truncate = false, toast.vacuum_truncate = false);
ALTER TABLE entries ALTER commands SET STORAGE EXTERNAL;
ALTER TABLE chunks ALTER bytes SET STORAGE EXTERNAL;

-- When each was last seen. Zero if not since the roll call began.
CREATE TABLE replicas (replica bigint PRIMARY KEY, seen bigint NOT NULL);

CREATE FUNCTION wall_time() RETURNS bigint LANGUAGE sql AS
  $$ SELECT floor(date_part('epoch', clock_timestamp()) * 1000)::bigint $$;

-- Whoever changes the log waits here. The lock lasts until the commit has reached the synchronous standbys.
CREATE FUNCTION take_turn() RETURNS void LANGUAGE sql AS
  $$ SELECT pg_advisory_xact_lock(1381258033, 'state'::regclass::oid::integer) $$;

-- A writer that has not been heard of for ten seconds has gone. A step of the clock can only end a wait early.
CREATE FUNCTION other_writers_purpose(s state, own bigint) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
  RETURN CASE WHEN s.writer <> own AND abs(wall_time() - s.writer_seen) < 10000 THEN s.purpose ELSE '' END;
END $$;

CREATE FUNCTION end_draft(id bigint) RETURNS void LANGUAGE sql AS
  $$ UPDATE state SET writer = NULL, purpose = NULL, draft = NULL, writer_seen = NULL WHERE draft = id $$;

-- After a restart, a failover or a rewrite, the database may lack writes that only some running replica still holds.
-- So nobody is served until every known replica has found all of its state here, or has had its time to.
CREATE FUNCTION begin_roll_call(peers bigint[]) RETURNS void LANGUAGE sql AS $$
  UPDATE state SET roll_call = wall_time();
  UPDATE replicas SET seen = 0;
  INSERT INTO replicas SELECT unnest(peers), 0 ON CONFLICT DO NOTHING;
$$;

-- Gives the replicas that run, or NULL while none may serve. Each brings the `peers` that it last saw.
CREATE FUNCTION answer_roll_call(own bigint, peers bigint[]) RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
  wall bigint := wall_time();
  begun bigint := (SELECT roll_call FROM state);
BEGIN
  INSERT INTO replicas VALUES (own, wall) ON CONFLICT (replica) DO UPDATE SET seen = wall;
  IF begun IS NOT NULL THEN
    INSERT INTO replicas SELECT unnest(peers), 0 ON CONFLICT DO NOTHING;
    -- One that has never served knows no others, and gives them the time to connect again.
    IF abs(wall - begun) < (CASE WHEN EXISTS (SELECT FROM replicas WHERE seen = 0) THEN 10000
                                 WHEN peers = '{}' THEN 3000 ELSE 750 END) THEN
      RETURN NULL;
    END IF;
    UPDATE state SET roll_call = NULL;
  END IF;
  DELETE FROM replicas WHERE abs(wall - seen) >= 10000;
  RETURN ARRAY(SELECT replica FROM replicas);
END $$;

-- One round of a replica: read on from its position, append its commands, and move the log's time on.
-- Plans are kept, and one that was made for an empty table must still use the index.
CREATE FUNCTION exchange(
  known_format integer, own bigint, peers bigint[], is_heartbeat_due boolean, at_number bigint, at_token bigint,
  asked_time bigint, asked_wall bigint, own_token bigint, own_commands bytea, is_own_barrier boolean, archived bigint,
  OUT status text, OUT stamps bigint[], OUT commands bytea[], OUT end_time bigint, OUT end_wall bigint,
  OUT newest bigint[], OUT running bigint[]
) LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  s state;
  entry entries;
  first_number bigint := at_number;
  bytes bigint := 0;
  has_own boolean := false;
  this_server text;
BEGIN
  -- A replica that is only loading gives no time, and holds nobody up.
  IF asked_time IS NOT NULL THEN PERFORM take_turn(); END IF;
  SELECT last_value INTO end_time FROM log_time;
  SELECT * INTO STRICT s FROM state;
  IF s.format <> known_format THEN RAISE 'its format has changed'; END IF;
  status := 'diverged'; stamps := '{}'; commands := '{}'; newest := s.newest; end_wall := coalesce(asked_wall, wall_time());
  IF s.newest IS NULL OR at_number < s.trimmed THEN RETURN; END IF;

  -- 1. Read on. The replica's own entry is there if an earlier try got through, and only its reply was lost.
  FOR entry IN SELECT * FROM entries WHERE number > first_number ORDER BY number LOOP
    IF entry.number <> at_number + 1 OR entry.after_token <> at_token THEN RETURN; END IF;
    at_number := entry.number; at_token := entry.token; bytes := bytes + length(entry.commands);
    has_own := has_own OR entry.token IS NOT DISTINCT FROM own_token;
    stamps := array_append(stamps, entry.token); stamps := array_append(stamps, entry.time);
    stamps := array_append(stamps, entry.wall); commands := array_append(commands, entry.commands);
    IF bytes >= 4194304 OR at_number - first_number >= 2000 OR (entry.is_barrier AND own_token IS NOT NULL AND NOT has_own) THEN
      status := 'more';
      EXIT;
    END IF;
  END LOOP;
  IF at_number = first_number AND (at_number, at_token) <> (s.newest[2], s.newest[3]) THEN
    PERFORM FROM entries WHERE number = at_number AND token = at_token;
    IF NOT FOUND THEN RETURN; END IF;
  END IF;
  -- A commit waits for the standbys only if it has written something, and that of the lost reply may not have.
  IF has_own THEN PERFORM setval('log_time', end_time); END IF;
  IF status = 'more' THEN RETURN; END IF;
  status := 'end';
  IF asked_time IS NULL THEN RETURN; END IF;

  -- 2. Call the roll. A table that comes from a dump has another oid.
  this_server := (date_part('epoch', pg_postmaster_start_time()) * 1e6)::bigint || ' ' || 'state'::regclass::oid;
  IF s.server IS DISTINCT FROM this_server THEN
    UPDATE state SET server = this_server;
    PERFORM begin_roll_call(peers);
    is_heartbeat_due := true;
  END IF;
  IF other_writers_purpose(s, own) = 'recovery' THEN
    status := 'roll call';
  ELSIF is_heartbeat_due OR s.roll_call IS NOT NULL THEN
    running := answer_roll_call(own, peers);
    IF running IS NULL THEN status := 'roll call'; END IF;
  END IF;

  -- 3. Append.
  IF asked_time > end_time THEN end_time := setval('log_time', asked_time); END IF;
  IF status <> 'end' OR own_token IS NULL OR has_own THEN RETURN; END IF;
  IF other_writers_purpose(s, own) = 'replacement' THEN status := 'busy'; RETURN; END IF;
  -- A failover may have lost the batch that this entry announces, and nothing else.
  IF is_own_barrier THEN
    IF (SELECT through FROM ledger) < archived THEN status := 'diverged'; RETURN; END IF;
  END IF;
  INSERT INTO entries VALUES (at_number + 1, at_token, own_token, end_time, end_wall, is_own_barrier, own_commands);
  -- Its writer has fallen silent, and would overwrite this entry if it came back.
  IF s.purpose = 'recovery' THEN PERFORM end_draft(s.draft); END IF;
  stamps := stamps || ARRAY[own_token, end_time, end_wall]; commands := array_append(commands, ''::bytea);
END $$;

-- A replacement goes before a checkpoint, which would be of no use after it.
CREATE FUNCTION begin_draft(own bigint, id bigint, own_purpose text) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  other text;
BEGIN
  PERFORM take_turn();
  SELECT other_writers_purpose(state, own) INTO STRICT other FROM state;
  IF other <> '' AND (other <> 'checkpoint' OR own_purpose = 'checkpoint') THEN RETURN false; END IF;
  UPDATE state SET writer = own, purpose = own_purpose, draft = id, writer_seen = wall_time();
  RETURN true;
END $$;

-- Without a chunk, it only keeps the others waiting. False if the draft has been given up.
CREATE FUNCTION add_chunk(id bigint, place bigint, chunk bytea) RETURNS boolean LANGUAGE sql AS $$
  INSERT INTO chunks SELECT id, place, chunk FROM state WHERE draft = id AND chunk IS NOT NULL;
  UPDATE state SET writer_seen = wall_time() WHERE draft = id AND abs(wall_time() - writer_seen) >= 1000;
  SELECT EXISTS (SELECT FROM state WHERE draft = id);
$$;

-- Gives the snapshot, or NULL unless it holds a state that every replica has passed through, or will.
CREATE FUNCTION publish(
  id bigint, at_number bigint, at_token bigint, at_time bigint, chunk_count bigint, size bigint, peers bigint[]
) RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
  s state;
  last bigint[];
  own bigint[];
BEGIN
  PERFORM take_turn();
  SELECT * INTO STRICT s FROM state;
  IF s.draft IS DISTINCT FROM id THEN RETURN NULL; END IF;
  PERFORM end_draft(id);
  IF (SELECT count(*) FROM chunks WHERE snapshot = id) <> chunk_count THEN RETURN NULL; END IF;
  last := coalesce(
    (SELECT ARRAY[number, token] FROM entries WHERE number > coalesce(s.newest[2], 0) ORDER BY number DESC LIMIT 1),
    s.newest[2:3], '{0,0}');
  IF s.purpose = 'checkpoint' THEN
    IF s.newest IS NULL OR at_number < s.newest[2] OR (last <> ARRAY[at_number, at_token] AND NOT EXISTS (
      SELECT FROM entries WHERE number = at_number + 1 AND after_token = at_token AND time >= at_time
    )) THEN RETURN NULL; END IF;
    own := ARRAY[id, at_number, at_token, size];
    UPDATE state SET newest = own;
    PERFORM setval('log_time', greatest(last_value, at_time)) FROM log_time;
    RETURN own;
  END IF;
  IF s.purpose = 'replacement' AND last <> ARRAY[at_number, at_token] THEN RETURN NULL; END IF;
  IF s.purpose = 'recovery' OR s.newest IS NULL THEN PERFORM begin_roll_call(peers); END IF;
  own := ARRAY[id, last[1] + 1, id, size];
  UPDATE state SET oldest = own, newest = own, epoch = id, trimmed = own[2];
  PERFORM setval('log_time', at_time);
  RETURN own;
END $$;

CREATE FUNCTION trim_log(through bigint) RETURNS void LANGUAGE sql AS $$
  SELECT take_turn();
  UPDATE state SET trimmed = greatest(trimmed, least(through, newest[2])),
    oldest = CASE WHEN oldest[2] < through OR newest[2] <= through THEN newest ELSE oldest END
  WHERE newest IS NOT NULL;
$$;

-- Deletes what counts as deleted. Gives whether there was any.
CREATE FUNCTION tidy() RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  had_entries boolean;
BEGIN
  PERFORM pg_advisory_xact_lock(1381258034, 'state'::regclass::oid::integer);
  DELETE FROM entries WHERE number <= (SELECT trimmed FROM state);
  had_entries := FOUND;
  DELETE FROM chunks WHERE NOT EXISTS (SELECT FROM state WHERE snapshot IN (oldest[1], newest[1], draft));
  RETURN had_entries OR FOUND;
END $$;

