import shutil
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

from ilp_eci.corpora.loading import load_corpus
from ilp_eci.errors import ResourceError
from ilp_eci.resources import catalogue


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
