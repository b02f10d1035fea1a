"""Whatever a corpus's files hold, reading gives a corpus or one line that says why not."""

import json
import re
import struct
import tracemalloc
from contextlib import suppress
from io import BytesIO
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile, ZipInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ilp_eci.annotate.parsing import parse
from ilp_eci.corpora.loading import load_corpus
from ilp_eci.errors import InputError
from ilp_eci.options import MentionSet
from ilp_eci.resources import archive, catalogue
from tests import tiny_corpus as tiny

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)

_ESL_TEXT, _ESL_LINKS = catalogue.esl_folders("1.5")
_ESL = {
    f"{_ESL_TEXT}/1/1_1ecbplus.xml.xml": tiny.cat_xml("storm", "hit", False),
    f"{_ESL_LINKS}/1/1_1ecbplus.tab": tiny.LINKS,
    f"{catalogue.ECB_TEXTS}/1/1_1ecbplus.xml": tiny.cat_xml("storm", "hit", True),
    catalogue.ECB_CHECKED: "Topic,File,Sentence Number\n1,1ecbplus,1\n",
}
_MECI = {
    f"causal-en/{p}/{p}.ann.tsvx": tiny.MECI_PASSAGE.format(survivors=p) for p in ("train", "dev")
}
_RECORD = tiny.incident(0, topic="a", split="train", sentences=[{"start": 0, "end": 53}])
# A corpus's files, and what follows its folder in the path that is given.
SAMPLES = {
    "esl": (_ESL, "@1.5"),
    "cat": ({"a.xml": tiny.CTB_CAT}, ""),
    "timeml": ({"a.tml": tiny.CTB_TIMEML}, ""),
    "meci": (_MECI, ""),
    "jsonl": ({"a.jsonl": json.dumps(_RECORD)}, "/a.jsonl"),
}
_ODD = [b"", b"0", b"-1", b"9" * 5000, b" ", b"\t", b"\r", b"\0", b"\xff", b"null", b"<x/>", b"&x;"]


@st.composite
def damaged(draw, content):
    """Any bytes, or the content with a few of its words replaced, which gets past the parsers."""
    if draw(st.integers(0, 9)) == 9:
        return draw(st.binary(max_size=200))
    pieces = re.findall(rb"\w+|.", content, re.DOTALL)
    words = [index for index, piece in enumerate(pieces) if piece.isalnum()]
    for _ in range(draw(st.integers(1, 3))):
        place = draw(st.sampled_from(words) | st.integers(0, len(pieces) - 1))
        pieces[place] = draw(
            st.sampled_from(_ODD + [pieces[i] for i in words]) | st.binary(max_size=3)
        )
    return b"".join(pieces)


def assert_corpus_or_one_line(path):
    try:
        corpus = load_corpus(path)
    except InputError as error:
        complaint = str(error)
    else:
        for text in corpus.texts:
            assert all(0 <= first < second < len(text.events) for first, second in text.links)
            assert all(text.text[a:b].strip() for event in text.events for a, b in event.pieces)
            # An event can still be on characters that the parser skips.
            with suppress(InputError):
                gold = text.example(parse(text.text, "", text.sentences), MentionSet.GAO).gold
                kept = gold.linked.sum() + gold.excluded_intra + gold.excluded_cross
                assert kept == len(text.links)
        return
    assert complaint.endswith(".")
    assert "\n" not in complaint


def zipped(files, method=ZIP_DEFLATED):
    with ZipFile(stream := BytesIO(), "w") as packed:
        for name, content in files.items():
            packed.writestr(ZipInfo(name), content, method)
    return stream.getvalue()


@pytest.mark.parametrize("kind", SAMPLES)
def test_any_bytes_in_a_file_give_a_corpus_or_an_error(tmp_path, kind):
    files, ending = SAMPLES[kind]

    def write(changes):
        for name, content in ({k: v.encode() for k, v in files.items()} | changes).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content)

    @seeded
    @given(st.sampled_from(list(files)), st.data())
    def check(name, data):
        write({name: data.draw(damaged(files[name].encode()))})
        assert_corpus_or_one_line(f"{tmp_path}{ending}")

    write({})
    assert load_corpus(f"{tmp_path}{ending}").texts[0].links
    check()


def test_any_json_in_a_field_gives_a_corpus_or_an_error(tmp_path):
    keys = st.sampled_from(["start", "end", "id", "chain", "cause", "effect", "polarity"])
    plain = st.none() | st.booleans() | st.integers(-2, 60) | st.floats() | st.text(max_size=60)

    @seeded
    @given(st.sampled_from(list(_RECORD)), plain | st.lists(st.dictionaries(keys, plain) | plain))
    def check(field, value):
        (tmp_path / "a.jsonl").write_text(json.dumps(_RECORD | {field: value}))
        assert_corpus_or_one_line(str(tmp_path / "a.jsonl"))

    check()


def test_any_damage_to_a_zip_gives_a_corpus_or_an_error(tmp_path):
    sound = zipped(_MECI)

    @seeded
    @given(st.dictionaries(st.integers(0, len(sound) - 1), st.integers(0, 255), max_size=3))
    def check(changes):
        (tmp_path / "a.zip").write_bytes(bytes(changes.get(*each) for each in enumerate(sound)))
        assert_corpus_or_one_line(str(tmp_path / "a.zip"))

    check()


@pytest.mark.parametrize("sample", [tiny.CTB_CAT, tiny.CTB_TIMEML], ids=["cat", "timeml"])
@pytest.mark.parametrize(
    "doctype", ['[<!ENTITY x SYSTEM "{}">]', '[<!ENTITY x "secret">]', 'SYSTEM "{}"']
)
def test_xml_entities_are_never_resolved(tmp_path, sample, doctype):
    (private := tmp_path / "private").write_text('<!ENTITY x "secret">')
    head = f"<!DOCTYPE Document {doctype.format(private.as_uri())}>"
    (tmp_path / "a.xml").write_text(head + sample.replace("Frost", "Frost&x;"))
    with pytest.raises(InputError, match=r"^a\.xml has XML entities"):
        load_corpus(str(tmp_path))


def test_a_doctype_alone_is_harmless_and_its_file_is_not_read(tmp_path):
    (tmp_path / "corpus.dtd").write_text("not a DTD")
    head = f'<!DOCTYPE Document SYSTEM "{(tmp_path / "corpus.dtd").as_uri()}">'
    (tmp_path / "a.xml").write_text(head + tiny.CTB_CAT)
    assert load_corpus(str(tmp_path)).texts[0].links == {(0, 1): 1}


def test_entities_that_multiply_are_refused(tmp_path):
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    head = f'<!DOCTYPE Document [<!ENTITY e0 "ha">{levels}]>'
    (tmp_path / "a.xml").write_text(head + tiny.CTB_CAT.replace("REPORTING", "&e10;"))
    with pytest.raises(InputError, match="entit"):
        load_corpus(str(tmp_path))


def claiming(content, size):
    """The archive, with this size for each file in its directory."""
    found = bytearray(content)
    for entry in re.finditer(b"PK\1\2", content):
        struct.pack_into("<I", found, entry.start() + 24, size)
    return found


@pytest.mark.parametrize("kind", ["one file", "many files", "understated", "bzip2"])
def test_a_zip_bomb_is_refused_without_being_unpacked(tmp_path, kind):
    limit = archive.MAX_FILE_BYTES
    if kind == "many files":
        content = claiming(zipped({f"{n}.xml": "" for n in range(11)}), limit)
    elif kind == "bzip2":
        content = zipped({"a.xml": tiny.CTB_CAT}, ZIP_BZIP2)
    else:
        content = zipped({"a.xml": bytes(limit + 1)})
    (tmp_path / "a.zip").write_bytes(claiming(content, 10) if kind == "understated" else content)
    cause = {
        "one file": "the limit is 20,000,000",
        "many files": "the limit is 200,000,000",
        "understated": "not a folder or a sound zip",
        "bzip2": "not compressed with Deflate",
    }
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=cause[kind]):
            load_corpus(str(tmp_path / "a.zip"))
        assert tracemalloc.get_traced_memory()[1] < limit / 10
    finally:
        tracemalloc.stop()


def test_names_that_climb_out_of_a_zip_write_nothing_and_make_no_such_id(tmp_path, own_cache):
    names = ["../a.xml", f"{tmp_path}/b.xml", "..\\c.xml"]
    (path := tmp_path / "inner/a.zip").parent.mkdir()
    path.write_bytes(zipped(dict.fromkeys(names, tiny.CTB_CAT)))
    assert [text.id for text in load_corpus(str(path)).texts] == ["a", "b", "c"]
    assert sorted(tmp_path.rglob("*")) == [path.parent, path]


def test_two_files_of_one_name_must_be_the_same(tmp_path):
    (tmp_path / "a.zip").write_bytes(zipped({"old/a.xml": tiny.CTB_CAT, "new/a.xml": "<x/>"}))
    with pytest.raises(InputError, match=r"holds a\.xml twice"):
        load_corpus(str(tmp_path / "a.zip"))
