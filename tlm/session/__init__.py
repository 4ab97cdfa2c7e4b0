"""Who is on a connection, what they may do, and how their lines are answered."""
