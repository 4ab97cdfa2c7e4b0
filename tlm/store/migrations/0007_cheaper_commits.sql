-- Two tables that make a commit cheaper. Both start empty.

-- The newest events, in the order of their commits. It has no index, so that the moves of one commit
-- share a page. store/gamelog.py says when they move to `events`. PostgreSQL leaves it empty.
CREATE TABLE recent_events (
    game        BIGINT NOT NULL,
    seq         BIGINT NOT NULL,
    version     INTEGER NOT NULL,
    type        TEXT NOT NULL,
    data        TEXT NOT NULL,
    at          DOUBLE PRECISION NOT NULL,
    clock       DOUBLE PRECISION NOT NULL,
    seat        INTEGER,
    player      TEXT,
    response    DOUBLE PRECISION,
    points      INTEGER
);

-- Each node's own part of `statistics`, so that two nodes never wait for the same row.
CREATE TABLE node_statistics (
    node        TEXT NOT NULL,
    kind        TEXT NOT NULL,
    name        TEXT NOT NULL,
    value       BIGINT NOT NULL,
    PRIMARY KEY (node, kind, name)
) {clustered};
