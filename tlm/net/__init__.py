"""Moves lines in and out. No rules live here."""
