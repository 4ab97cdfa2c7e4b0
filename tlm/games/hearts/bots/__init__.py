"""Hearts' bots: `easy` follows rules of thumb, and `hard` runs a Monte Carlo search."""
