"""Plays Hearts bots against each other, with no server."""
