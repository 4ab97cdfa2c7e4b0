"""Hearts: three levels, and the standard game."""
