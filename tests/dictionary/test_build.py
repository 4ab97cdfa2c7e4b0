"""Building the two tiers, from a miniature SCOWL and miniature lists of our own."""

import contextlib
import io

from tests.dictionary.support import FileTestCase
from tlm.dictionary.build import main

SCOWL = {
    "english-words.10": "cat\ncat's\ncafé\nb\ncs\nus\nkHz",
    "english-words.50": "crap\nhoc\nkb\nlynch\nwetback",
    "english-words.80": "donut\nqat",
    "english-words.95": "aalii",
    "american-words.10": "color",
    "british-words.10": "colour",
    "english-abbreviations.10": "etc\nmaths",
    "english-proper-names.50": "Aaron",
}
LISTS = {
    "supplement/clipped.txt": "# Clipped words\nmaths\nvlog vlogs  # and its plural",
    "supplement/informal.txt": "dumbass\ngringo",
    "supplement/common.txt": "app\ndonut\ndumbass",
    "supplement/LICENSE": "Not a list.",
    "exclusions/slurs.txt": "gringo\nwetback",
    "exclusions/nonwords.txt": "kb",
    "exclusions/unsuitable.txt": "crap\ndumbass",
    "exclusions/sensitive.txt": "lynch",
    "exclusions/oddities.txt": "hoc",
}


class BuildTests(FileTestCase):
    def setUp(self):
        super().setUp()
        self.package = self.folder / "tlm" / "dictionary"
        for name, entries in SCOWL.items():
            self.write(entries, name)
        for name, entries in LISTS.items():
            (self.package / name).parent.mkdir(parents=True, exist_ok=True)
            self.write(entries, f"tlm/dictionary/{name}")

    def build(self):
        with contextlib.redirect_stdout(io.StringIO()):
            main(["--scowl", str(self.folder), "--root", str(self.folder)])

    def error(self):
        """What a build that fails prints. It must have written nothing."""
        with contextlib.redirect_stderr(io.StringIO()) as errors:
            self.assertRaises(SystemExit, self.build)
        self.assertFalse((self.folder / "words").exists())
        self.assertFalse((self.package / "common").exists())
        return errors.getvalue()

    def test_accepted_words(self):
        self.build()
        self.assertEqual(
            (self.folder / "words").read_bytes(),
            b"a\napp\ncafe\ncat\ncolor\ncolour\ncrap\ndonut\ndumbass\nhoc\ni\nlynch\nmaths\nqat\n"
            b"us\nvlog\nvlogs\n",
        )

    def test_common_words(self):
        self.build()
        self.assertEqual(
            (self.package / "common").read_bytes(), b"a\napp\ncafe\ncat\ncolor\ndonut\ni\nus\n"
        )

    def test_without_scowl_nothing_is_written(self):
        for name in SCOWL:
            (self.folder / name).unlink()
        self.assertIn("no SCOWL lists in", self.error())

    def test_without_the_slurs_nothing_is_written(self):
        (self.package / "exclusions/slurs.txt").unlink()
        self.assertIn("slurs.txt", self.error())

    def test_a_slip_in_a_list_is_named(self):
        self.write("vlog\nWi-Fi", "tlm/dictionary/supplement/clipped.txt")
        self.assertIn('clipped.txt: write "Wi-Fi" in the lower-case letters a to z', self.error())
