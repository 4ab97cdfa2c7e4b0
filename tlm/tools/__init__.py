"""The command-line tools of `python -m tlm`, which need no running server."""
