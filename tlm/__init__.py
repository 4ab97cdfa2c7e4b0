"""A small, dependable game server on Twisted."""
