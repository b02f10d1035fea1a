import os
from dataclasses import dataclass
from pathlib import Path

import pytest

import ilp_eci
from ilp_eci.annotate.parsing import english
from ilp_eci.cli import main
from ilp_eci.corpora.loading import load_corpus
from ilp_eci.resources import catalogue
from tests.labelled import write_labelled, write_scores
from tests.tiny_corpus import write_corpus
from tests.tiny_encoder import write_encoder


def pytest_addoption(parser):
    parser.addoption(
        "--require-corpora",
        action="store_true",
        help="Fail, not skip, where a corpus or Chromium is missing.",
    )


@pytest.fixture(scope="session")
def need(request):
    def check(path, name, remedy="put it in the folder that ILP_ECI_DATA names"):
        if path is None or not path.exists():
            stop = pytest.fail if request.config.getoption("--require-corpora") else pytest.skip
            stop(f"needs {name}: {remedy}")
        return path

    return check


@pytest.fixture(scope="session")
def esl(need):
    need(catalogue.CORPUS.find(), "EventStoryLine.zip")
    return load_corpus("esl")


@pytest.fixture(scope="session")
def wordnet_archive(need):
    return need(catalogue.WORDNET.find(), "wordnet.zip")


@pytest.fixture(scope="session")
def gdtb(need):
    name = "eng.pdtb.gum_dev.rels"
    return need(Path(os.environ.get("ILP_ECI_DATA", ""), name), name)


@pytest.fixture(scope="session")
def pipeline():
    return ilp_eci.load(scorer="features", coref="lemma")


@pytest.fixture
def tiny_corpus(tmp_path):
    return write_corpus(tmp_path / "clone")


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    return write_encoder(tmp_path_factory.mktemp("bert"), "bert")


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    """An empty cache, so that nothing is remembered from earlier runs."""
    english()
    monkeypatch.setenv("ILP_ECI_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    def fails_with(self, status, *phrases):
        """One line on standard error, naming the cause."""
        assert self.status == status, self.err
        assert len(self.err.splitlines()) == 1, self.err
        assert all(phrase in self.err for phrase in phrases), self.err
        return True


@pytest.fixture
def cli(capsys):
    def call(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return Outcome(stopped.value.code, *capsys.readouterr())

    return call


@pytest.fixture
def labelled(tmp_path):
    return write_labelled(tmp_path / "mine.jsonl")


@pytest.fixture
def scores_for(cli, tmp_path):
    def write(corpus, score):
        exported = tmp_path / f"exported-{corpus.stem}"
        if not exported.exists():
            assert cli("export", corpus, "-o", exported).status == 0
        return write_scores(exported, tmp_path / f"{score.__name__}.csv", score)

    return write
