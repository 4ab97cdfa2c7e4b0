-- Written for any back end, which fills in the words in braces. Times are Unix seconds.

CREATE TABLE players (
    id          TEXT PRIMARY KEY,
    name        TEXT NOT NULL,
    name_key    TEXT UNIQUE,                -- The name in lower case; NULL once it is free again.
    token_hash  TEXT UNIQUE,                -- SHA-256; NULL once the name is free.
    solo_game   TEXT,                       -- The id of the solo game in progress.
    created_at  DOUBLE PRECISION NOT NULL,
    seen_at     DOUBLE PRECISION NOT NULL
);
CREATE INDEX players_by_last_use ON players (seen_at) WHERE name_key IS NOT NULL;

CREATE TABLE games (
    number      {serial_key},
    id          TEXT NOT NULL UNIQUE,       -- Permanent and unguessable.
    kind        TEXT NOT NULL,
    room        TEXT,                       -- The room's code; NULL for a solo game.
    options     TEXT NOT NULL,              -- JSON.
    opened_at   DOUBLE PRECISION NOT NULL,
    started_at  DOUBLE PRECISION,
    ended_at    DOUBLE PRECISION,
    outcome     TEXT                        -- 'finished' or 'abandoned'.
);

-- Only the live rooms, so that a start reads nothing of the games that are over.
CREATE TABLE rooms (
    code        TEXT PRIMARY KEY,
    game        BIGINT NOT NULL REFERENCES games (number),
    seq         BIGINT NOT NULL,
    changed_at  DOUBLE PRECISION NOT NULL
);

CREATE TABLE seats (
    game        BIGINT NOT NULL REFERENCES games (number),
    seat        INTEGER NOT NULL,
    player      TEXT,                       -- NULL for a bot.
    name        TEXT NOT NULL,
    bot         TEXT,                       -- The bot's level.
    score       INTEGER,                    -- NULL until the game ends.
    place       INTEGER,                    -- NULL unless it was played to its end.
    left_early  INTEGER NOT NULL,
    PRIMARY KEY (game, seat)
) {clustered};
CREATE INDEX seats_by_player ON seats (player);

CREATE TABLE events (
    game        BIGINT NOT NULL REFERENCES games (number),
    seq         BIGINT NOT NULL,
    version     INTEGER NOT NULL,
    type        TEXT NOT NULL,
    data        TEXT NOT NULL,              -- JSON.
    at          DOUBLE PRECISION NOT NULL,  -- When the server had it.
    clock       DOUBLE PRECISION NOT NULL,  -- The game's own time, which leaves out downtime.
    -- The rest is set on the event that records a player's or a bot's move.
    seat        INTEGER,
    player      TEXT,
    response    DOUBLE PRECISION,           -- Seconds that the move took.
    points      INTEGER,
    PRIMARY KEY (game, seq)
) {clustered};

CREATE TABLE statistics (
    kind        TEXT NOT NULL,
    name        TEXT NOT NULL,
    value       BIGINT NOT NULL,
    PRIMARY KEY (kind, name)
) {clustered};

CREATE TABLE notices (
    number       {serial_key},
    id           TEXT NOT NULL,             -- Lets a receiver know a second delivery.
    topic        TEXT NOT NULL,
    text         TEXT NOT NULL,
    fields       TEXT NOT NULL,             -- JSON.
    veiled_text  TEXT NOT NULL,             -- What sockets are told before veiled_until.
    veiled_until DOUBLE PRECISION NOT NULL,
    unpublished  INTEGER NOT NULL           -- 1 until the broker has confirmed it.
);
CREATE INDEX notices_to_publish ON notices (number) WHERE unpublished = 1;
