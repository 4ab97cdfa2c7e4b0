"""Runs a user's bot program, for the arena or on a live server."""
