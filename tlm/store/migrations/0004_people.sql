-- Names in any script, games that wait in the store for their one player, and who holds a room.

ALTER TABLE players ADD COLUMN look_key TEXT;   -- A name that is not Latin, as if it were.
CREATE INDEX players_by_look ON players (look_key) WHERE look_key IS NOT NULL;

-- What name_key was before the name was freed. Older names are ASCII, and a Turkish collation
-- would lower their I to a letter with no dot.
ALTER TABLE players ADD COLUMN freed_key TEXT;
UPDATE players SET freed_key = LOWER(REPLACE(name, 'I', 'i')) WHERE name_key IS NULL;

-- In the whole order of TOP, so that ties need no sorting.
DROP INDEX ratings_in_order;
CREATE INDEX ratings_in_order ON ratings (kind, rating DESC, games DESC, player);
DROP INDEX bests_in_order;
CREATE INDEX bests_in_order ON bests (kind, board, score DESC, at, player);

-- The ended games that are kept, counted by player and score.
CREATE TABLE totals (
    player      TEXT NOT NULL,
    kind        TEXT NOT NULL,
    completed   INTEGER NOT NULL,               -- 1 if the player played to the end.
    score       INTEGER NOT NULL,               -- 0 unless completed.
    played      INTEGER NOT NULL,
    won         INTEGER NOT NULL,
    PRIMARY KEY (player, kind, completed, score)
) {clustered};
INSERT INTO totals (player, kind, completed, score, played, won)
    SELECT s.player, g.kind,
        CASE WHEN s.place IS NOT NULL AND s.score IS NOT NULL AND s.left_early = 0
            THEN 1 ELSE 0 END,
        CASE WHEN s.place IS NOT NULL AND s.score IS NOT NULL AND s.left_early = 0
            THEN s.score ELSE 0 END,
        COUNT(*),
        COUNT(CASE WHEN s.place = 1 AND s.left_early = 0
            AND EXISTS (SELECT 1 FROM seats WHERE game = g.number AND seat = 1) THEN 1 END)
    FROM games g JOIN seats s ON s.game = g.number JOIN players p ON p.id = s.player
    WHERE g.ended_at IS NOT NULL GROUP BY 1, 2, 3, 4;

ALTER TABLE rooms ADD COLUMN asleep_at DOUBLE PRECISION;    -- NULL while a server runs the room.
ALTER TABLE rooms ADD COLUMN sleeper TEXT;                  -- The player it waits for.
CREATE INDEX rooms_by_sleeper ON rooms (sleeper) WHERE sleeper IS NOT NULL;
CREATE INDEX rooms_by_sleep ON rooms (asleep_at) WHERE asleep_at IS NOT NULL;

ALTER TABLE rooms ADD COLUMN origin TEXT;       -- The address that opened it; NULL for loopback.
