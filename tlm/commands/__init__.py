"""Every command, as a function that is named for it.

Each takes what it depends on, then the caller's session and the rest of the line. It returns a
`Reply`, or something to await for one, or it raises a `Refusal`. `table.py` lists them.
"""
