"""Every command, as a function that is named for it.

Each function takes its dependencies, then the caller's session and the rest of the line. It returns
a `Reply` or an awaitable of one, or raises a `Refusal`. `table.py` lists the commands.
"""
