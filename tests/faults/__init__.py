"""Attempts to break the server: kills, fuzzing and a soak. docs/faults.md has the methods."""
