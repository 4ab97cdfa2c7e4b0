"""Checks a server. `calibration` learns its reply format, and `runner` then runs the checks."""
