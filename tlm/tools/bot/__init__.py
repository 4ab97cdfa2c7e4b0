"""Runs a user's bot program, and puts it on a live server. The arena runs it the same way."""
