-- Daily puzzles: what each day served, whose game is of which day, and streaks.

ALTER TABLE seats ADD COLUMN day TEXT;          -- The date of a daily puzzle; otherwise NULL.
UPDATE seats SET day = (SELECT {date_option} FROM games WHERE number = seats.game)
    WHERE game IN (SELECT number FROM games WHERE kind = 'bee');
CREATE INDEX seats_by_day ON seats (player, day) WHERE day IS NOT NULL;

CREATE TABLE puzzles (
    kind        TEXT NOT NULL,
    day         TEXT NOT NULL,
    puzzle      TEXT NOT NULL,                  -- JSON.
    PRIMARY KEY (kind, day)
);
INSERT INTO puzzles (kind, day, puzzle)
    SELECT 'bee', earliest.day, e.data
    FROM (SELECT day, MIN(game) AS game FROM seats WHERE day IS NOT NULL GROUP BY day) AS earliest
    JOIN events e ON e.game = earliest.game AND e.type = 'PuzzleSet';

CREATE TABLE streaks (
    player      TEXT NOT NULL,
    kind        TEXT NOT NULL,
    last_day    INTEGER NOT NULL,               -- In days since 1970.
    days        INTEGER NOT NULL,               -- In a row, up to last_day.
    best        INTEGER NOT NULL,
    PRIMARY KEY (player, kind)
) {clustered};

-- Older formats counted points that were made after the day, which always turned in UTC.
CREATE TEMPORARY TABLE on_time AS
    SELECT s.player, s.day, {day_number} AS day_number, SUM(e.points) AS score, MAX(e.at) AS at
    FROM seats s JOIN players p ON p.id = s.player
    JOIN events e ON e.game = s.game AND e.seat = s.seat
    WHERE s.day IS NOT NULL AND e.points > 0 AND e.at < ({day_number} + 1) * 86400.0
    GROUP BY s.game, s.player, s.day;
DELETE FROM bests WHERE kind = 'bee'
    AND EXISTS (SELECT 1 FROM seats WHERE player = bests.player AND day = bests.board);
INSERT INTO bests (player, kind, board, score, at)
    SELECT player, 'bee', day, score, at FROM (
        SELECT *, ROW_NUMBER() OVER (PARTITION BY player, day ORDER BY score DESC, at) AS place
        FROM on_time
    ) AS ranked WHERE place = 1;

-- Days in a row differ from their positions by the same amount, which so names their run.
INSERT INTO streaks (player, kind, last_day, days, best)
    SELECT player, 'bee', last_day, days, best FROM (
        SELECT player, MAX(day_number) AS last_day, COUNT(*) AS days,
            MAX(COUNT(*)) OVER (PARTITION BY player) AS best,
            ROW_NUMBER() OVER (PARTITION BY player ORDER BY MAX(day_number) DESC) AS age
        FROM (
            SELECT player, day_number,
                day_number - ROW_NUMBER() OVER (PARTITION BY player ORDER BY day_number) AS run
            FROM on_time GROUP BY player, day_number
        ) AS played GROUP BY player, run
    ) AS runs WHERE age = 1;
DROP TABLE on_time;
