"""Spelling Bee: make words from seven letters, always using the one in the centre."""
