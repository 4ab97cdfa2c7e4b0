-- Accounts, records and moderation.

ALTER TABLE players ADD COLUMN password_hash TEXT;             -- Argon2; NULL unless registered.
ALTER TABLE players ADD COLUMN registered_at DOUBLE PRECISION;

-- A code may be used again, so a room's own games are those from this number on.
ALTER TABLE rooms ADD COLUMN first_game BIGINT;
CREATE INDEX games_by_room ON games (room, number) WHERE room IS NOT NULL;
UPDATE rooms SET first_game = (SELECT MIN(number) FROM games WHERE room = rooms.code);
CREATE INDEX games_by_end ON games (ended_at) WHERE ended_at IS NOT NULL;

ALTER TABLE seats ADD COLUMN rating_change INTEGER;            -- NULL unless the game was rated.
DROP INDEX seats_by_player;
CREATE INDEX seats_by_player ON seats (player, game);

CREATE TABLE ratings (
    player      TEXT NOT NULL,
    kind        TEXT NOT NULL,
    mu          DOUBLE PRECISION NOT NULL,
    sigma       DOUBLE PRECISION NOT NULL,
    rating      INTEGER NOT NULL,           -- What players are shown.
    games       INTEGER NOT NULL,
    PRIMARY KEY (player, kind)
) {clustered};
CREATE INDEX ratings_in_order ON ratings (kind, rating);

CREATE TABLE bests (
    player      TEXT NOT NULL,
    kind        TEXT NOT NULL,
    board       TEXT NOT NULL,              -- A daily puzzle's date; empty for all time.
    score       INTEGER NOT NULL,
    at          DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (player, kind, board)
) {clustered};
CREATE INDEX bests_in_order ON bests (kind, board, score);
INSERT INTO bests (player, kind, board, score, at)
    SELECT s.player, g.kind, '', MAX(s.score), MAX(g.ended_at)
    FROM seats s JOIN games g ON g.number = s.game
    WHERE g.kind = 'tlm' AND s.player IS NOT NULL AND s.score > 0 AND g.ended_at IS NOT NULL
    GROUP BY s.player, g.kind;

CREATE TABLE ignores (
    player      TEXT NOT NULL,
    ignored     TEXT NOT NULL,
    PRIMARY KEY (player, ignored)
) {clustered};
CREATE INDEX ignores_by_ignored ON ignores (ignored);

CREATE TABLE bans (
    target      TEXT PRIMARY KEY,           -- A name in lower case, or a network such as 10.0.0.0/8.
    at          DOUBLE PRECISION NOT NULL
) {clustered};

CREATE TABLE facts (
    name        TEXT PRIMARY KEY,
    value       TEXT NOT NULL
) {clustered};
