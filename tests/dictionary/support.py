"""Temporary word files for the tests of this package."""

import tempfile
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from tlm.dictionary.wordfile import WordFileError, read_word_file


class FileTestCase(SynchronousTestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, content, name="list.txt"):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def words(self, content, name="list.txt"):
        """The words read from content, sorted and joined by spaces."""
        return " ".join(sorted(read_word_file(self.write(content, name)).words))

    def log(self, content, name="list.txt"):
        """The log lines for content, without the path that starts each."""
        path = self.write(content, name)
        return [line.removeprefix(f"{path}: ") for line in read_word_file(path).summary()]

    def refusal(self, path):
        """The cause and the fix, from a message that must name the file."""
        message = str(self.assertRaises(WordFileError, read_word_file, path))
        opening = f"Cannot use the word file {path}: "
        self.assertEqual(message[: len(opening)], opening)
        return message.removeprefix(opening)
