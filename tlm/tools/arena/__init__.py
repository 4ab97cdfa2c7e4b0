"""Plays bots against each other, with no server."""
