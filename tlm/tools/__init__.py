"""Tools that work on a database, beside the server or without it."""
