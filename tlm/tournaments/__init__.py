"""Tournaments: rounds of games at tables, which are ordinary rooms that the server arranges."""
