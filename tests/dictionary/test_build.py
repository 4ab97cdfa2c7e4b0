"""Building the two tiers, from a miniature SCOWL."""

import contextlib
import io

from tests.dictionary.support import FileTestCase
from tlm.dictionary.build import main

SCOWL = {
    "english-words.10": "cat\ncat's\ncafé\nb\ncs\nus\nkHz",
    "english-words.50": "crap\nhoc\nkb\nwetback",
    "english-words.80": "qat",
    "english-words.95": "aalii",
    "american-words.10": "color",
    "british-words.10": "colour",
    "english-abbreviations.10": "etc",
    "english-proper-names.50": "Aaron",
}


class BuildTests(FileTestCase):
    def build(self):
        (self.folder / "tlm" / "dictionary").mkdir(parents=True)
        for name, entries in SCOWL.items():
            self.write(entries, name)
        with contextlib.redirect_stdout(io.StringIO()):
            main(["--scowl", str(self.folder), "--root", str(self.folder)])

    def test_accepted_words(self):
        self.build()
        self.assertEqual(
            (self.folder / "words").read_bytes(),
            b"a\ncafe\ncat\ncolor\ncolour\ncrap\nhoc\ni\nqat\nus\n",
        )

    def test_common_words(self):
        self.build()
        self.assertEqual(
            (self.folder / "tlm/dictionary/common").read_bytes(), b"a\ncafe\ncat\ncolor\ni\nus\n"
        )

    def test_without_scowl_nothing_is_written(self):
        with contextlib.redirect_stderr(io.StringIO()) as errors:
            self.assertRaises(
                SystemExit, main, ["--scowl", str(self.folder), "--root", str(self.folder)]
            )
        self.assertIn("no SCOWL lists in", errors.getvalue())
        self.assertEqual(list(self.folder.iterdir()), [])
