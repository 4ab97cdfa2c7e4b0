"""Read word lists and answer questions about words."""
