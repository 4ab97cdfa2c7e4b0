"""Tests over real sockets and processes. They need pytest; trial passes them by."""

import unittest


def nothing_for_trial():
    """A module's `testSuite`, if its cases mean something only with pytest's fixtures."""
    return unittest.TestSuite()


nothing_for_trial.__test__ = False
