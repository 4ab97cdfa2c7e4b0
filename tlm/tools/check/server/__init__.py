"""Checking a server. `calibration` learns how it talks, and `runner` then runs each group."""
