"""SQL and migrations. Nothing here knows what an event means."""
