"""The games: rules, wording and bots, with no Twisted, clock, I/O or global randomness."""
