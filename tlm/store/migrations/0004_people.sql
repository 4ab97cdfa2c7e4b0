-- Names in any script, games that wait in the store for their one player, and who holds a room.

ALTER TABLE players ADD COLUMN look_key TEXT;   -- A name that is not Latin, as if it were.
CREATE INDEX players_by_look ON players (look_key) WHERE look_key IS NOT NULL;

ALTER TABLE rooms ADD COLUMN asleep_at DOUBLE PRECISION;    -- NULL while a server runs the room.
ALTER TABLE rooms ADD COLUMN sleeper TEXT;                  -- The player it waits for.
CREATE INDEX rooms_by_sleeper ON rooms (sleeper) WHERE sleeper IS NOT NULL;
CREATE INDEX rooms_by_sleep ON rooms (asleep_at) WHERE asleep_at IS NOT NULL;

ALTER TABLE rooms ADD COLUMN origin TEXT;       -- The address that opened it; NULL for loopback.
