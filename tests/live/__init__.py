"""Tests over real sockets and processes. They need pytest; trial passes them by."""
