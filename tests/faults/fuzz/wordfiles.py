"""A word file is refused in one plain line, or gives real words that are in it, whatever its
encoding and line ends. The first byte of an input picks the file's suffix and column."""

import tempfile
from pathlib import Path

from tests.faults.fuzz import is_plain
from tlm.dictionary.decoding import decode
from tlm.dictionary.spelling import fold
from tlm.dictionary.wordfile import WordFileError, read_word_file

SUFFIXES = (".txt", ".csv", ".tsv", ".json", ".dic", ".txt:1", ".csv:all", ".json:word")
SEEDS = [
    b"\0Words\n-----\ncat # a pet\n// no\nCaf\xc3\xa9\r\n'emu'\nAaron\nAaron's\nAbe\nAbe's\n",
    b"\0" + b"1. cat\n2) dog\n- emu\n",
    b"\0cat - a pet\ndog: another\nna\xefve - simple\n",
    b"\0" + "cat 35\ndog 2\n".encode("utf-16"),
    b'\1sep=,\nMy list,\nWord,Count\ncat,1\n"d""og",2\nemu,3\nTotal,6\n',
    b'\1cat, dog, emu\n"ant, bee; cow\n',
    b"\2id\tanimal\n1\tcat\n2\tdog\n",
    b'\3{"title": "Pets", "words": ["cat", null, 1, "dog"]}',
    b'\3[{"word": "cat", "n": 1}, {"word": "dog"}, {}]',
    b'\3[["cat", 1], ["dog", 2], []]',
    b'\3{"cat": "a pet", "dog": ["another"]}',
    b'\3[{"week": 1, "words": [{"word": "cat"}]}, {"words": ["dog"]}]',
    b"\0CAT a pet [n -S]\nRUN to go [v RAN, -S]\ngrey/gray\n",
    b"\4" + b"2\ncat/SM\ndog\n",
    b"\5cat small pet\ndog loud pet\n",
    b"\6Week 1: cat, dog\n#N/A,emu\n",
    b'\7[{"clue": "pet", "word": "cat"}]',
]
TOKENS = [b"word", b"Total", b"[]", b"{}", b'""', b'[""]', b'{"":', b"\\ud800", b"```", b"\r\n"]
TOKENS += [text.encode() for text in "\x1a\x1c\x85\xa0\xad\u0301\u2028\u201c\u201d\ufeff"]

_folder = tempfile.TemporaryDirectory(prefix="tlm-fuzz-")


def check(data: bytes) -> None:
    suffix, content = SUFFIXES[sum(data[:1]) % len(SUFFIXES)], data[1:]
    if (words := _read(content, suffix)) is None:
        return
    assert words and all(word and all("a" <= c <= "z" for c in word) for word in words), words
    text = decode(content, lambda note: None)
    if "\\" not in text:  # JSON's escapes spell letters in another way.
        spelled = fold(text.replace('"', ""))
        assert all(word in spelled for word in words), words
    assert _read("\n".join(sorted(words)).encode(), ".txt") == words
    windows = text.replace("\r\n", "\n").replace("\n", "\r\n")
    assert _read(windows.encode("utf-16"), suffix) == words


def _read(content: bytes, suffix: str) -> frozenset[str] | None:
    path = Path(_folder.name, f"list{suffix}")
    source = Path(_folder.name, path.name.partition(":")[0])
    source.unlink(missing_ok=True)  # Overwriting waits for the disk on some file systems.
    source.write_bytes(content)
    try:
        file = read_word_file(path)
    except WordFileError as error:
        assert is_plain(str(error).replace(str(path), "")), ascii(error)
        return None
    assert all(is_plain(line.replace(str(path), "")) for line in file.summary()), file.summary()
    return file.words
