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

    def read(self, content, name="list.txt", **options):
        """name may end in a column, as in "list.csv:2"."""
        self.write(content, name.partition(":")[0])
        return read_word_file(self.folder / name, **options)

    def words(self, content, name="list.txt", **options):
        """The words read from content, sorted and joined by spaces."""
        return " ".join(sorted(self.read(content, name, **options).words))

    def log(self, content, name="list.txt"):
        """The log lines for content, without the path that starts each."""
        lines = self.read(content, name).summary()
        return [line.removeprefix(f"{self.folder / name}: ") for line in lines]

    def refused(self, content, name="list.txt", **options):
        """Why content is refused."""
        self.write(content, name.partition(":")[0])
        return self.refusal(self.folder / name, **options)

    def refusal(self, path, **options):
        """The cause and the fix, from a message that must name the file."""
        message = str(self.assertRaises(WordFileError, read_word_file, path, **options))
        opening = f"Cannot use the word file {path}: "
        self.assertEqual(message[: len(opening)], opening)
        return message.removeprefix(opening)
