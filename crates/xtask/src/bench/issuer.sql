-- What an issuer would otherwise build: its four controls as a function, which also stores the payment.
-- It has one row for each key, and no index but the primary keys.
CREATE TABLE payments (
  id text PRIMARY KEY, at timestamptz NOT NULL, amount numeric NOT NULL, currency text NOT NULL,
  card text, ip text, device text, merchant text, denied_by text NOT NULL
);
CREATE TABLE cards (card text PRIMARY KEY, day date, daily numeric, monthly numeric) WITH (fillfactor = 80);
CREATE TABLE addresses (ip text PRIMARY KEY, attempts timestamptz[]) WITH (fillfactor = 80);
CREATE TABLE devices (device text PRIMARY KEY, cards text[], seen timestamptz[]) WITH (fillfactor = 80);

-- Gives the controls that deny it.
CREATE FUNCTION decide(
  own_id text, own_amount numeric, own_currency text, own_card text, own_ip text, own_device text, own_merchant text
) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  today date := now() AT TIME ZONE 'America/New_York';
  earlier payments;
  spent cards;
  used devices;
  fifth_last timestamptz;
  recent_cards text[] := ARRAY[own_card];
  recent_times timestamptz[] := ARRAY[now()];
  exceeded text;
BEGIN
  PERFORM pg_advisory_xact_lock(1, hashtext(own_card)), pg_advisory_xact_lock(2, hashtext(own_device));
  SELECT * INTO earlier FROM payments WHERE id = own_id;
  IF FOUND THEN
    IF (earlier.amount, earlier.card) <> (own_amount, own_card) THEN RAISE 'ID_CONFLICT'; END IF;
    RETURN earlier.denied_by;
  END IF;

  -- The newest five attempts are all that a limit of five needs.
  INSERT INTO addresses VALUES (own_ip, ARRAY[now()])
    ON CONFLICT (ip) DO UPDATE SET attempts = now() || addresses.attempts[1:5] RETURNING attempts[6] INTO fifth_last;
  SELECT * INTO used FROM devices WHERE device = own_device;
  FOR place IN 1..coalesce(cardinality(used.cards), 0) LOOP
    IF used.cards[place] <> own_card AND used.seen[place] > now() - interval '1 hour' THEN
      recent_cards := recent_cards || used.cards[place];
      recent_times := recent_times || used.seen[place];
    END IF;
  END LOOP;
  SELECT * INTO spent FROM cards WHERE card = own_card;
  spent.daily := own_amount + CASE WHEN spent.day = today THEN spent.daily ELSE 0 END;
  spent.monthly := own_amount + CASE WHEN spent.day > today - extract(day FROM today)::integer THEN spent.monthly ELSE 0 END;

  exceeded := concat_ws(',',
    CASE WHEN fifth_last > now() - interval '60 seconds' THEN 'card-testing' END,
    CASE WHEN cardinality(recent_cards) > 3 THEN 'cards-per-device' END,
    CASE WHEN own_currency <> 'USD' OR spent.daily > 500 THEN 'daily-spend' END,
    CASE WHEN own_currency <> 'USD' OR spent.monthly > 3000 THEN 'monthly-spend' END);
  IF exceeded = '' THEN
    INSERT INTO cards VALUES (own_card, today, spent.daily, spent.monthly)
      ON CONFLICT (card) DO UPDATE SET (day, daily, monthly) = (today, spent.daily, spent.monthly);
    INSERT INTO devices VALUES (own_device, recent_cards, recent_times)
      ON CONFLICT (device) DO UPDATE SET (cards, seen) = (recent_cards, recent_times);
  END IF;
  INSERT INTO payments VALUES (own_id, now(), own_amount, own_currency, own_card, own_ip, own_device, own_merchant, exceeded);
  RETURN exceeded;
END $$;

-- For the benchmark: ids that no run repeats, and the least that a commit can do.
CREATE SEQUENCE ids CACHE 1000;
CREATE TABLE bare (id bigint PRIMARY KEY, amount numeric);
