import json
import shutil
import subprocess
import sys
import tarfile
from contextlib import suppress
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from pathlib import Path
from threading import Barrier, Thread

import pytest

from ilp_eci.corpora.loading import load_corpus
from ilp_eci.errors import ResourceError
from ilp_eci.resources import catalogue, spacy_pipeline
from tests.tiny_corpus import write_causal_timebank, write_meci


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.delenv("ILP_ECI_DATA", raising=False)
    monkeypatch.setenv("ILP_ECI_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path / "cache"


@pytest.fixture
def archive(tiny_corpus, tmp_path):
    """Laid out as GitHub does it: one top folder, and files that the reader does not need."""
    (tiny_corpus / "README.md").write_text("Not read, so not verified.")
    name = tmp_path / "site" / catalogue.ESL_COMMIT
    return Path(shutil.make_archive(name, "zip", tmp_path, tiny_corpus.name))


@pytest.fixture
def server(archive, tiny_corpus, cache, monkeypatch):
    handler = partial(SimpleHTTPRequestHandler, directory=archive.parent)
    monkeypatch.setattr(SimpleHTTPRequestHandler, "log_message", lambda *_: None)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as running:
        Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        served = replace(
            catalogue.CORPUS,
            url=f"http://127.0.0.1:{running.server_port}/{archive.name}",
            checksum=catalogue.CORPUS.digest(tiny_corpus),
        )
        monkeypatch.setattr(catalogue, "CORPUS", served)
        yield running
        running.shutdown()


def test_the_corpus_is_fetched_on_first_use_with_a_progress_bar(server, archive, cache, capsys):
    assert len(load_corpus("esl").texts) == 14
    assert "100%" in capsys.readouterr().err
    assert [path.name for path in cache.iterdir()] == ["EventStoryLine.zip"]
    archive.unlink()
    assert len(load_corpus("esl").texts) == 14


def test_offline_the_error_names_the_file_and_its_place(server, cache, cli):
    server.shutdown()
    server.server_close()
    outcome = cli("evaluate", "esl")
    assert outcome.fails_with(1, str(cache / "EventStoryLine.zip"), "ILP_ECI_DATA")


@pytest.mark.parametrize("fault", ["cut short", "altered", "gone"])
def test_a_bad_download_leaves_nothing_in_the_cache(server, archive, tiny_corpus, cache, fault):
    if fault == "cut short":
        archive.write_bytes(archive.read_bytes()[:500])
    elif fault == "altered":
        (tiny_corpus / catalogue.ESL_LINKS / "1/1_1ecbplus.tab").write_text("")
        shutil.make_archive(archive.with_suffix(""), "zip", tiny_corpus)
    else:
        archive.unlink()
    with pytest.raises(ResourceError, match="download"):
        catalogue.CORPUS.get()
    assert not list(cache.iterdir())


@pytest.mark.parametrize("name", ["EventStoryLine.zip", "EventStoryLine"])
def test_the_data_folder_comes_before_the_network(server, archive, tiny_corpus, monkeypatch, name):
    copy = archive.parent / name
    (archive if name.endswith(".zip") else tiny_corpus).rename(copy)
    monkeypatch.setenv("ILP_ECI_DATA", str(archive.parent))
    assert catalogue.CORPUS.get() == copy


def test_the_data_command_shows_fetches_and_verifies(server, cache, cli):
    assert "ECB+: not fetched yet" in cli("data").out
    assert cli("data", "fetch", "esl").status == 0
    assert "verified" in cli("data", "verify", "esl").out
    (cache / "EventStoryLine.zip").write_bytes(b"damaged")
    assert cli("data", "verify", "esl").fails_with(1, "EventStoryLine.zip", "Delete it")
    assert cli("data", "fetch", "wordnt").fails_with(2, "Did you mean 'wordnet'")


def test_the_places_of_resources_come_as_json(server, cache, cli):
    catalogue.CORPUS.get()
    found = json.loads(cli("data", "--format", "json").out)
    assert (found["cache"], found["resources"]["ctb"]) == (str(cache), None)
    assert found["resources"]["esl"] == str(cache / "EventStoryLine.zip")


@pytest.mark.parametrize(
    ("name", "constant", "write"),
    [
        ("ctb", "CTB_CAT", write_causal_timebank),
        ("ctb-timeml", "CTB_TIMEML", partial(write_causal_timebank, suffix=".tml")),
        ("meci", "MECI", write_meci),
    ],
)
def test_the_other_corpora_are_fetched_by_name(
    server, archive, cache, tmp_path, monkeypatch, name, constant, write
):
    pinned, folder = getattr(catalogue, constant), write(tmp_path / name)
    shutil.make_archive(archive.with_name(name), "zip", tmp_path, name)
    url = f"http://127.0.0.1:{server.server_port}/{name}.zip"
    monkeypatch.setattr(
        catalogue, constant, replace(pinned, url=url, checksum=pinned.digest(folder))
    )
    assert load_corpus(name).name == name
    assert [path.name for path in cache.iterdir()] == [pinned.filename]


def write_package(path, members):
    """A conda package in its older format, a plain tar archive."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(path, "w:bz2") as package:
        for name, link in members:
            member = tarfile.TarInfo(name)
            if link:
                member.type, member.linkname = tarfile.SYMTYPE, link
            package.addfile(member, BytesIO())
    return path


@pytest.mark.parametrize("way", ["parent", "absolute", "link"])
def test_a_package_cannot_write_outside_the_cache(cache, tmp_path, monkeypatch, way):
    (outside := tmp_path / "outside").mkdir()
    members = {
        "parent": [("../" * depth + "outside/file", None) for depth in range(1, 4)],
        "absolute": [(str(outside / "file"), None)],
        "link": [("door", str(outside)), ("door/file", None)],
    }
    package = write_package(cache / "model.tar.bz2", [("first", None), *members[way]])
    pinned = catalogue.SPACY_PIPELINE
    trusted = replace(pinned, filename=package.name, checksum=pinned.digest(package))
    monkeypatch.setattr(spacy_pipeline, "SPACY_PIPELINE", trusted)
    monkeypatch.setattr(spacy_pipeline, "installed_pipeline", lambda: None)
    with suppress(ResourceError):
        spacy_pipeline.pipeline_folder()
    assert sorted(tmp_path.iterdir()) == [cache, outside]
    assert not list(outside.iterdir())


SHARE_THE_CACHE = """
import sys
from dataclasses import replace
from ilp_eci.corpora.loading import load_corpus
from ilp_eci.resources import catalogue, spacy_pipeline

corpus_url, corpus_checksum, url, checksum = sys.argv[1:]
catalogue.CORPUS = replace(catalogue.CORPUS, url=corpus_url, checksum=corpus_checksum)
spacy_pipeline.installed_pipeline = lambda: None
spacy_pipeline.SPACY_PIPELINE = replace(
    catalogue.SPACY_PIPELINE, filename="model.tar.bz2", url=url, checksum=checksum
)
print(len(load_corpus("esl").texts), len(list(spacy_pipeline.pipeline_folder().iterdir())))
"""


def test_two_processes_share_a_cold_cache(server, archive, cache, monkeypatch):
    inside = "site-packages/en_core_web_md/en_core_web_md-3.8.0"
    files = [(f"{inside}/{number}", None) for number in range(200)]
    package = write_package(archive.with_name("model.tar.bz2"), files)
    # Neither gets an answer until both have found the cache empty.
    both, answer = Barrier(2, timeout=60), SimpleHTTPRequestHandler.do_GET
    monkeypatch.setattr(SimpleHTTPRequestHandler, "do_GET", lambda it: (both.wait(), answer(it)))
    corpus, url = catalogue.CORPUS, f"http://127.0.0.1:{server.server_port}/{package.name}"
    pins = [corpus.url, corpus.checksum, url, catalogue.SPACY_PIPELINE.digest(package)]
    command = [sys.executable, "-c", SHARE_THE_CACHE, *pins]
    running = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    assert [(each.communicate()[0], each.returncode) for each in running] == [("14 200\n", 0)] * 2
    kept = {path.name for path in cache.iterdir()}
    assert kept == {"EventStoryLine.zip", "model.tar.bz2", "en_core_web_md-3.8.0"}
