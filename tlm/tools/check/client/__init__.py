"""Checking a client: we type at it, play its server, and read what it shows."""
