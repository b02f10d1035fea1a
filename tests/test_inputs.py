import csv
import gzip
import io
import json
import os
import pickle
import threading
import tracemalloc
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from ilp_eci.errors import InputError
from ilp_eci.formats.inputs import list_files, read_sources
from ilp_eci.formats.records import Source
from ilp_eci.formats.tables import Row, read_table

FIRE = "The café’s fire, they said, spread."
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("inputs")


@pytest.fixture(scope="module")
def read(folder):
    """An (id, text) for each document, and a message for each error."""

    def read(name, content, *columns):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return [
            (each.id.removeprefix(f"{folder}/"), each.text)
            if isinstance(each, Source)
            else str(each).removeprefix(f"{folder}/")
            for each in read_sources([folder / name], *columns)
        ]

    return read


def zipped(*names):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, "x")
    return content.getvalue()


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_end_gives_the_same_documents(read, encoding, end):
    line = json.dumps({"id": "é", "text": FIRE}, ensure_ascii=False)
    for name, content in [("a.CSV", f'id,text{end}é,"{FIRE}"{end}'), ("a.JsonL", line + end)]:
        assert read(name, content.encode(encoding)) == [("é", FIRE)]
    assert read("a.TXT", (FIRE + end).encode(encoding)) == [("a.TXT", FIRE + end)]


@pytest.mark.parametrize("text", ["Fire → \u200b 🔥", "\x1b[31m€5", "BMW’s fire", "ID3 failed", ""])
def test_odd_utf8_is_taken_for_nothing_else(read, text):
    assert read("a.txt", text) == [("a.txt", text)]


def test_windows_1252_can_show_itself_late(read):
    content = "id,text\n" + "1,Rain fell.\n" * 2000 + f'2,"{FIRE}"\n'
    assert read("a.csv", content.encode("cp1252"))[-1] == ("2", FIRE)


def test_a_bad_byte_spoils_only_its_own_document(read):
    good = f'1,"{FIRE}"\n'.encode()
    content = b'id,text\n0,caf\xe9\n2,"\xff caf\xc3\xa9\nmore"\n' + good + b"3,\x81\n4,a\0\n" + good
    first, damaged, second, unknown, nul, third = read("a.csv", content)
    assert (first, second, third) == (("0", "café"), ("1", FIRE), ("1", FIRE))
    assert "line 3: the row is damaged" in damaged
    assert "line 6: the row is damaged" in unknown
    assert "NUL" in nul
    assert "is damaged" in read("a.txt", FIRE.encode() + b"\xff")[0]


@pytest.mark.parametrize(
    "content",
    [
        f"ID;Cost, EUR;Text\n7;1,5;{FIRE}\n",
        f" Id \tTEXT\n\n\t\n7\t{FIRE}\n",
        f'"id"|"text"\n"7"|"{FIRE}"',
        f'id, text\n7, "{FIRE}"\n',
        f"sep=;\nid;text\n7;{FIRE}\n",
        f'Fires, "March\n\nid,text\n7,"{FIRE}"\n',
        f'Summary\n\nid,text\n7,"{FIRE}"\n',
        f'Text,,\n,,\nid,text,\n7,"{FIRE}",\n,,\n',
        f',id,"Date\n(local)",text,note\n0,7,May,"{FIRE}"\n',
        f'id,text\n\ufeffid,text\n7,"{FIRE}"\n',
        f'id,title,Article_Text\n7,Fire,"{FIRE}"\n',
    ],
)
def test_a_table_is_read_however_it_was_saved(read, content):
    assert read("a.csv", content) == [("7", FIRE)]


def test_commas_and_quotes_that_nothing_escaped(read):
    assert read("a.csv", f"text\n{FIRE}\n") == [("a.csv:2", FIRE)]
    assert read("a.tsv", 'id\ttext\n1\t"Run," he said.\n') == [("1", '"Run," he said.')]


def test_a_very_long_cell(read):
    text = "Rain fell.\n" * 15_000
    assert read("a.csv", f'id,text\n1,"{text}"\n') == [("1", text)]


def test_the_columns_can_be_named(read):
    assert read("a.csv", "Key,text,What\nk,no,yes\n", "what", "KEY") == [("k", "yes")]
    assert read("a.jsonl", '{"Key": 1, "text": "no", "What": "yes"}', "what", "Key") == [
        ("1", "yes")
    ]
    assert "no column named 'key'" in read("a.csv", "id,text\n1,x\n", None, "key")[0]
    assert "no field named 'key'" in read("a.jsonl", '{"text": "x"}', None, "key")[0]


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("id,date\n1,May\n", "'id', 'date'"),
        ("Fires, May\nid;summary;body\n1;a;b\n", "'id', 'summary', 'body'"),
        ("id,kind,what\n1,text,Rain fell.\n2,text,It froze.\n", "'id', 'kind', 'what'"),
        ("Summary\nid,what\n1,Rain fell.\n", "'id', 'what'"),
    ],
)
def test_an_unclear_table_lists_its_columns(read, content, columns):
    assert read("a.csv", content) == [
        f"a.csv has no clear text column. Its columns are {columns}. Name one with --text-column."
    ]


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ('1,"It fell', "line 2: broken quoting"),
        ('1,"He said "stop" and\nleft, then it fell\nagain"', "lines 2–4: broken quoting"),
        ("1,It fell, then broke", "line 2: 3 cells under 2 columns"),
        ("1", "line 2: 1 cell under 2 columns"),
        ("1," + "x" * 9000, "line 2: the row is too long"),
        ('1,"' + "It fell, then broke.\n" * 500 + '"', "lines 2–502: the row is too long"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_row_loses_no_other(read, monkeypatch, row, fault):
    monkeypatch.setattr("ilp_eci.limits.MAX_CHARACTERS", 100)
    error, *rest = read("a.csv", f'id,text\n{row}\n2,Rain\n3,"Snow,\nice"\n4,Hail\n')
    assert fault in error
    assert rest == [("2", "Rain"), ("3", "Snow,\nice"), ("4", "Hail")]


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ('{"text": ', "Invalid JSON"),
        ("[1]", "not an object"),
        ('{"text": null}', "text: Input should be a valid string"),
        ('{"text": "x", "id": []}', "id: Input should be a valid string"),
        ('{"summary": "x"}', "no field named 'text'. Its fields are 'summary'."),
        ('{"text": "\\ud83d"}', "Invalid JSON"),
        ('{"text": "' + "x" * 9000 + '"}', "is too long"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_line_loses_no_other(read, monkeypatch, line, fault):
    monkeypatch.setattr("ilp_eci.limits.MAX_CHARACTERS", 100)
    first, error, last = read("a.jsonl", f'{{"text": "a\u2028"}}\n\n{line}\n{{"text": "b"}}')
    assert (first, last) == (("a.jsonl:1", "a\u2028"), ("a.jsonl:4", "b"))
    assert error.startswith("a.jsonl, line 3")
    assert fault in error


def test_a_mistyped_field_is_not_reported_a_million_times(read):
    errors = read("a.jsonl", '{"text": "x"}\n' * 500, "txet")
    assert len(errors) == 101
    assert "the rest is unread" in errors[-1]


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.jsonl"])
@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (b"%PDF-1.7\n", "is a PDF"),
        (b"{\\rtf1 Rain}", "is an RTF document"),
        (b"\x89PNG\r\n\x1a\n\0\0", "is an image (PNG)"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "is an image (JPG)"),
        (zipped("[Content_Types].xml", "word/document.xml"), "is a Word document"),
        (zipped("[Content_Types].xml", "xl/workbook.xml"), "is an Excel workbook"),
        (zipped("a.txt"), "is a zip archive"),
        (gzip.compress(b"Rain"), "is a gz archive"),
        (b"\1\0\2\n" * 9, "NUL bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_text_is_named(read, name, content, kind):
    (error,) = read(name, content)
    assert kind in error


def test_a_folder_gives_its_texts_in_order_and_names_its_other_documents(tmp_path):
    for name in "b.MD", "a/z.txt", "c.PDF", "logo.png", ".git/x.txt", "~$c.docx":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "a/up").symlink_to(tmp_path)
    *files, error = list_files([tmp_path])
    assert files == [tmp_path / "a/z.txt", tmp_path / "b.MD"]
    assert "c.PDF is a PDF" in str(error)
    (tmp_path / "empty").mkdir()
    assert "holds no .txt" in str(*list_files([tmp_path / "empty"]))


@pytest.mark.parametrize(
    ("content", "column", "text"),
    [
        ("Help, text, anyone?", None, "Help, text, anyone?"),
        ('\n{"text": "Rain"}\n', None, "Rain"),
        ("id\tText\n1\tRain\n", None, "Rain"),
        ("Title\nid,what\n1,Rain\n", "what", "Rain"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_standard_input_can_be_of_any_kind(monkeypatch, content, column, text, encoding):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content.encode(encoding))))
    (source,) = read_sources([Path("-")], column)
    assert pickle.loads(pickle.dumps(source)).text == text


def test_a_pipe_gives_each_document_as_it_comes(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    was_read, in_time = threading.Event(), []

    def feed():
        with pipe.open("wb", buffering=0) as stream:
            stream.write(b'{"text": "a"}\n')
            in_time.append(was_read.wait(30))
            stream.write(b'{"text": "b"}\n')

    threading.Thread(target=feed, daemon=True).start()
    sources = read_sources([pipe])
    assert next(sources).text == "a"
    was_read.set()
    assert ([each.text for each in sources], in_time) == (["b"], [True])


@pytest.mark.parametrize(
    ("name", "row"), [("a.csv", "text\n{}\n"), ("a.jsonl", '{{"text": "{}"}}\n'), ("a.txt", "{}")]
)
def test_memory_does_not_grow_with_the_file(tmp_path, monkeypatch, name, row):
    monkeypatch.setattr("ilp_eci.limits.MAX_CHARACTERS", 5000)
    (tmp_path / name).write_text(row.format("x" * 3_000_000) + row.format("y" * 5000) * 600)
    tracemalloc.start()
    count = sum(isinstance(each, Source) for each in read_sources([tmp_path / name]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == (0 if name == "a.txt" else 600)
    assert peak < 1_000_000


def test_read_table_finds_the_header_with_every_column(tmp_path):
    (path := tmp_path / "a.csv").write_text('Score\nDoc;Score ;Note\n"a\nb";0,5\nc\nd;1;x\n')
    first, error, last = read_table(path, ["doc", "score"])
    assert first == Row(3, {"doc": "a\nb", "score": "0,5", "note": ""}, ";")
    assert ("line 5" in str(error), last.line) == (True, 6)
    with pytest.raises(InputError, match="no column named 'pair'"):
        list(read_table(path, ["doc", "pair"]))
    with pytest.raises(InputError, match="No such file"):
        list(read_table(tmp_path / "absent.csv", ["doc"]))


fragments = st.sampled_from(
    [*'",;\t|\n\r\0{}[] é', "text", "id", "id,text\n", '{"text": ', '"events": ', "\ufeff", "1e999"]
).map(str.encode) | st.sampled_from([b"\xff\xfe", b"\x81", b"PK\3\4", b"RIFF"])


@seed(0)
@settings(max_examples=300, deadline=None, database=None)
@given(st.lists(fragments | st.binary(max_size=3), max_size=25).map(b"".join))
def test_any_bytes_give_documents_or_one_line_errors(read, content):
    for name in "a.txt", "a.csv", "a.jsonl":
        for found in read(name, content) + read(name, b"id,text\n" + content):
            if isinstance(found, str):
                assert found.startswith(name)
                assert found.isprintable()


cells = st.text(st.sampled_from('",;\t\n\r é🔥') | st.characters(codec="utf-8", min_codepoint=1))


@seed(0)
@settings(max_examples=150, deadline=None, database=None)
@given(
    st.lists(cells.map("A{}".format), max_size=4),
    st.sampled_from(",;\t|"),
    st.sampled_from(ENCODINGS[:3]),
)
def test_any_texts_come_back_exactly(read, texts, delimiter, encoding):
    rows = [(str(number), text) for number, text in enumerate(texts)]
    table = io.StringIO(newline="")
    csv.writer(table, delimiter=delimiter).writerows([("ID", "Text"), *rows])
    assert read("a.csv", table.getvalue().encode(encoding)) == rows
    lines = (json.dumps({"id": id, "text": text}, ensure_ascii=False) for id, text in rows)
    assert read("a.jsonl", "\n".join(lines).encode(encoding)) == rows
