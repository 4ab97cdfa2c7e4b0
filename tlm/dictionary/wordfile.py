"""Read a word list as people really save one."""


class WordFileError(Exception):
    """A word file cannot be used. The message names the file, the cause and the fix."""
