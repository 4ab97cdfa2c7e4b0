"""python -m tlm words."""

import io
import re
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from tests.dictionary.support import FileTestCase
from tlm.__main__ import parser
from tlm.tools.console import Failure


class WordsTests(FileTestCase):
    def output(self, content, *flags, column=""):
        """The tool's stdout, and its stderr without the path."""
        path = f"{self.write(content)}{column}"
        arguments = parser().parse_args(["words", path, *flags])
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
            arguments.run(arguments)
        return out.getvalue(), err.getvalue().replace(f"{path}: ", "")

    def test_the_words_and_then_the_summary(self):
        self.assertEqual(
            self.output("Dog\nCat\nhot dog"),
            (
                "cat\ndog\n",
                '2 loaded, 1 skipped\nskipped 1 (a title or several words): "hot dog"\n',
            ),
        )

    def test_the_example_in_the_manual(self):
        page = (Path(__file__).parents[2] / "docs/word-files.md").read_text()
        content, shown = re.search(r"\$ cat class.csv\n(.*?)\$ .*?\n(.*?)```", page, re.S).groups()
        self.assertEqual("".join(self.output(content)), shown.replace("class.csv: ", ""))

    def test_a_column(self):
        self.assertEqual(self.output("cat,chat\ndog,chien", column=":2")[0], "chat\nchien\n")

    def test_skipped_entries_cannot_control_the_terminal(self):
        out, err = self.output('["cat", "\\u001b[2J"]', "--skipped")
        self.assertEqual(out, '"\\u001b[2J"\thas characters other than a to z\n')
        self.assertNotIn("\x1b", err)

    def test_a_file_is_refused_as_the_server_would_unless_partial(self):
        self.assertRaises(Failure, self.output, "cat\n1\n2\n3")
        self.assertEqual(self.output("cat\n1\n2\n3", "--partial")[0], "cat\n")

    def test_names_and_block_lists(self):
        text = "Aaron\nAaron's\nNASA\nNASA's\ncat\ndog*"
        self.assertEqual(self.output(text)[0], "cat\n")
        self.assertEqual(self.output(text, "--keep-names")[0], "aaron\ncat\nnasa\n")
        self.assertRaises(Failure, self.output, text, "--block")
