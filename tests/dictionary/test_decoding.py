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
            self.log(b"caf\xe9"),
            ["1 loaded, 0 skipped", "read the lines that are not UTF-8 as Windows-1252"],
        )

    def test_utf_8_and_windows_1252_in_one_file(self):
        self.assertEqual(self.words(b"caf\xe9\nna\xc3\xafve"), "cafe naive")

    def test_invisible_characters_are_ignored(self):
        self.assertEqual(self.words("cat\u200b\n\ufeffdog\nze\xadbra\x1a"), "cat dog zebra")


class NotTextTests(FileTestCase):
    def test_xlsx(self):
        path = self.write(b"PK\x03\x04\x14\x00")
        self.assertEqual(
            self.refusal(path),
            "it is a spreadsheet, document or zip archive (such as xlsx or docx), not text; "
            "save it as plain text or CSV, in UTF-8.",
        )

    def test_pdf(self):
        path = self.write("%PDF-1.7\nstream\n")
        self.assertEqual(
            self.refusal(path), "it is a PDF, not text; save it as plain text or CSV, in UTF-8."
        )

    def test_other_binary_data(self):
        path = self.write(b"\x7fELF\x02\x01\x00\ncat\n")
        self.assertEqual(
            self.refusal(path),
            "it is binary data, not text; save it as plain text or CSV, in UTF-8.",
        )

    def test_truncated_utf_16(self):
        path = self.write("cat".encode("utf-16")[:-1])
        self.assertEqual(
            self.refusal(path),
            "it is binary data or damaged UTF-16; save it as plain text or CSV, in UTF-8.",
        )

    def test_html(self):
        path = self.write("<!DOCTYPE html>\ncat\n")
        self.assertEqual(
            self.refusal(path), "it is HTML or XML; save it as plain text or CSV, in UTF-8."
        )
