-- Several nodes. A server on SQLite is alone, and leaves all of this empty.

CREATE TABLE nodes (
    id          TEXT PRIMARY KEY,               -- New at each start.
    dictionary  TEXT NOT NULL,                  -- A fingerprint of its words.
    lease_until DOUBLE PRECISION NOT NULL       -- By the database's clock.
) {clustered};

ALTER TABLE players ADD COLUMN node TEXT;       -- Where the player last connected.

ALTER TABLE rooms ADD COLUMN owner TEXT;
ALTER TABLE rooms ADD COLUMN epoch BIGINT NOT NULL DEFAULT 0;   -- Grows with each new owner.
CREATE INDEX rooms_by_game ON rooms (game);

-- What other nodes need to know of a room without asking its owner.
CREATE TABLE listings (
    room        TEXT PRIMARY KEY REFERENCES rooms (code) ON DELETE CASCADE,
    kind        TEXT NOT NULL,
    phase       TEXT NOT NULL,
    taken       INTEGER NOT NULL,
    public      INTEGER NOT NULL,
    joinable    INTEGER NOT NULL,               -- 1 if it takes newcomers.
    welcoming   INTEGER NOT NULL                -- 1 if JOIN with the game's name may lead here.
) {clustered};
CREATE INDEX listings_welcoming ON listings (kind) WHERE welcoming = 1;

CREATE TABLE seated (
    player      TEXT PRIMARY KEY,
    room        TEXT NOT NULL REFERENCES rooms (code) ON DELETE CASCADE
) {clustered};
CREATE INDEX seated_by_room ON seated (room);
