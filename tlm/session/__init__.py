"""Who is on a connection, and what their commands mean."""
