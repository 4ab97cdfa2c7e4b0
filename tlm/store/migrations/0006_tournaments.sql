-- Tournaments, and accounts that are bots'.

ALTER TABLE players ADD COLUMN bot INTEGER NOT NULL DEFAULT 0;

CREATE TABLE tournaments (
    code        TEXT PRIMARY KEY,               -- No room has it, for as long as this row is kept.
    kind        TEXT NOT NULL,
    options     TEXT NOT NULL,                  -- JSON: those of every table.
    rounds      INTEGER NOT NULL,
    break_seconds DOUBLE PRECISION NOT NULL,
    organiser   TEXT NOT NULL,
    origin      TEXT,                           -- The organiser's address, until the end.
    version     INTEGER NOT NULL,               -- Grows with each change.
    phase       TEXT NOT NULL,                  -- 'lobby', 'playing', 'break' or 'over'.
    round       INTEGER NOT NULL,               -- The latest to have begun.
    served      TEXT,                           -- JSON: what all of its tables share.
    next_at     DOUBLE PRECISION,               -- When the break ends.
    paused      INTEGER NOT NULL,
    stopping    INTEGER NOT NULL,               -- 1 if this round is to be cut short.
    chat        INTEGER NOT NULL,
    changed_at  DOUBLE PRECISION NOT NULL,
    ended_at    DOUBLE PRECISION
);

CREATE TABLE entrants (
    tournament  TEXT NOT NULL REFERENCES tournaments (code) ON DELETE CASCADE,
    player      TEXT NOT NULL,
    status      TEXT NOT NULL,                  -- 'playing', 'organising', 'withdrawn' or 'kicked'.
    entered     INTEGER NOT NULL,               -- The version at which they first came.
    process     TEXT,                           -- The server process that has their connection.
    away_since  DOUBLE PRECISION,
    PRIMARY KEY (tournament, player)
) {clustered};
CREATE INDEX entrants_by_player ON entrants (player);

CREATE TABLE tournament_tables (
    tournament  TEXT NOT NULL REFERENCES tournaments (code) ON DELETE CASCADE,
    round       INTEGER NOT NULL,
    number      INTEGER NOT NULL,
    room        TEXT,                           -- These two are NULL until its room is open.
    game        TEXT UNIQUE,                    -- The game's id.
    is_over     INTEGER NOT NULL,               -- 1 once its scores are in `pairings`.
    PRIMARY KEY (tournament, round, number)
) {clustered};

CREATE TABLE pairings (
    tournament  TEXT NOT NULL REFERENCES tournaments (code) ON DELETE CASCADE,
    round       INTEGER NOT NULL,
    table_number INTEGER NOT NULL,
    seat        INTEGER NOT NULL,
    player      TEXT,                           -- NULL for one of the server's bots.
    stages      TEXT,                           -- JSON: the score, or that of each deal.
    forfeited   INTEGER NOT NULL,               -- 1 if they left, or made no move.
    points      DOUBLE PRECISION,               -- NULL until the round is over.
    PRIMARY KEY (tournament, round, table_number, seat)
) {clustered};
