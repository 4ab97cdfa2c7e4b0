"""Measurements of a real server on loopback. Each is bounded and stops by itself."""
