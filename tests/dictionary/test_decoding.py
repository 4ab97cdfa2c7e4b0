"""Encodings, and files that are not text."""

from tests.dictionary.support import FileTestCase


class EncodingTests(FileTestCase):
    def test_utf_8_with_a_mark(self):
        self.assertEqual(self.words("café\nlate".encode("utf-8-sig")), "cafe late")

    def test_utf_16_with_a_mark(self):
        self.assertEqual(self.words("café\r\nlate\r\n".encode("utf-16")), "cafe late")

    def test_big_endian_utf_16_with_a_mark(self):
        self.assertEqual(self.words("\ufeffcafé\nlate".encode("utf-16-be")), "cafe late")

    def test_utf_16_without_a_mark(self):
        self.assertEqual(self.words("café\nlate".encode("utf-16-le")), "cafe late")

    def test_big_endian_utf_16_without_a_mark(self):
        self.assertEqual(self.words("café\nlate".encode("utf-16-be")), "cafe late")

    def test_utf_32(self):
        self.assertEqual(self.words("café\nlate".encode("utf-32")), "cafe late")

    def test_windows_1252(self):
        self.assertEqual(self.words(b"caf\xe9\r\n\x9cuvre"), "cafe oeuvre")

    def test_the_log_tells_of_windows_1252(self):
        self.assertEqual(
            self.log(b"caf\xe9\r\nlate\r\n"),
            ["2 loaded, 0 skipped", "read it in the encoding cp1252"],
        )

    def test_one_accent_at_the_end_of_a_long_list(self):
        for encoding in ("utf-8", "cp1252", "utf-16-le"):
            self.assertEqual(self.words(("late\n" * 5000 + "café").encode(encoding)), "cafe late")

    def test_windows_1252_with_much_punctuation(self):
        text = "• cat: “pet”\n• dog: “pet”\n• emu: “bird”\n"
        self.assertEqual(self.words(text.encode("cp1252")), "cat dog emu")

    def test_a_word_in_a_second_encoding_is_reported_as_skipped(self):
        file = self.read(b"caf\xe9\nlate\nna\xc3\xafve\nrate\n")
        self.assertEqual(file.words, {"cafe", "late", "rate"})
        self.assertEqual([*file.skipped["has characters other than a to z"]], ["naÃ¯ve"])

    def test_invisible_characters_are_ignored(self):
        text = "cat\u200b\n\ufeffdog\nze\xadbra\x1a"
        self.assertEqual(self.words(text.encode("utf-8-sig")), "cat dog zebra")


class NotTextTests(FileTestCase):
    def test_another_alphabet(self):
        self.assertIn("use a to z, and save it as UTF-8", self.refused("猫\n犬\n"))

    def test_pdf(self):
        path = self.write("%PDF-1.7\nstream\n")
        self.assertEqual(
            self.refusal(path),
            "it is PDF, RTF, HTML or XML; save it as plain text or CSV, in UTF-8.",
        )

    def test_other_binary_data(self):
        path = self.write(bytes(range(255)))
        self.assertEqual(
            self.refusal(path),
            "it is binary data or damaged text; save it as plain text or CSV, in UTF-8.",
        )

    def test_truncated_utf_16(self):
        path = self.write("cat".encode("utf-16")[:-1])
        self.assertEqual(
            self.refusal(path),
            "it is binary data or damaged text; save it as plain text or CSV, in UTF-8.",
        )

    def test_html(self):
        path = self.write("<!DOCTYPE html>\ncat\n")
        self.assertEqual(
            self.refusal(path),
            "it is PDF, RTF, HTML or XML; save it as plain text or CSV, in UTF-8.",
        )
