"""Read word lists and answer questions about words. Uses only the standard library."""
