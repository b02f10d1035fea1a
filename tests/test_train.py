import json
import shutil

import pytest
import torch

import ilp_eci
from ilp_eci.cli import main
from tests.tiny_corpus import NO_WORDNET, write_corpus
from tests.tiny_encoder import write_encoder

TEXT = "A storm ruined homes, police said. Residents fled the storm. The mayor shut it down."
EVENTS = [(2, 7), (8, 14), (28, 32), (44, 48), (53, 58), (70, 74)]


@pytest.fixture(scope="module")
def models(tmp_path_factory, tiny_bert):
    root = tmp_path_factory.mktemp("models")
    corpus = write_corpus(root / "corpus")
    quick = ["--encoder", tiny_bert, "--epochs", 8, "--learning-rate", 3e-3]
    for scorer, options in {
        "features": ["--features", NO_WORDNET, "--coref-encoder", tiny_bert, "--mentions", "all"],
        "neural": quick,
        "ppat": [*quick, "--coref", "lemma"],
    }.items():
        command = ["train", corpus, "-o", root / scorer, "--scorer", scorer, "--jobs", 1, *options]
        with pytest.raises(SystemExit, match="0"):
            main(list(map(str, command)))
    return root


@pytest.mark.parametrize("scorer", ["features", "neural", "ppat"])
def test_a_trained_model_is_loaded_and_has_learned_its_corpus(models, scorer):
    pipeline = ilp_eci.load(models / scorer, constraints="none", replacement=False)
    links = {(link.cause.id, link.effect.id) for link in pipeline(TEXT, events=EVENTS).links}
    assert {(0, 1), (4, 3), (4, 1)} <= links
    assert not any(5 in link for link in links)
    assert {file.suffix for file in (models / scorer).rglob("*.*")} == {".json", ".safetensors"}


@pytest.mark.parametrize("scorer", ["features", "neural", "ppat"])
def test_run_takes_a_model_and_texts_with_few_events(cli, models, tmp_path, scorer):
    texts = ["", "Hello.", "A storm.", TEXT]
    (tmp_path / "in.jsonl").write_text("".join(json.dumps({"text": t}) + "\n" for t in texts))
    outcome = cli("run", tmp_path / "in.jsonl", "--model", models / scorer, "--format", "json")
    assert (outcome.status, outcome.err) == (0, "")
    assert [json.loads(line)["text"] for line in outcome.out.splitlines()] == texts


@pytest.mark.parametrize(
    ("scorer", "name"),
    [
        ("features", "cross.safetensors"),
        ("features", "coreference.safetensors"),
        ("neural", "links.safetensors"),
        ("neural", "model.json"),
        ("ppat", "ppat.safetensors"),
        ("ppat", "encoder/model.safetensors"),
        ("ppat", "encoder/config.json"),
        ("ppat", "encoder/tokenizer.json"),
    ],
)
@pytest.mark.parametrize("damage", ["cut", "missing", "swapped"])
def test_a_damaged_model_folder_gets_one_line(cli, models, tmp_path, scorer, name, damage):
    file = shutil.copytree(models / scorer, tmp_path / "broken") / name
    if damage == "missing":
        file.unlink()
    elif damage == "cut":
        file.write_bytes(file.read_bytes()[:40])
    else:
        other = (models / "neural/events.safetensors").read_bytes()
        file.write_bytes(b"{}" if name.endswith(".json") else other)
    assert cli("run", "--model", tmp_path / "broken").fails_with(1, "broken")


def test_a_model_notices_that_its_encoder_has_changed(cli, models, tmp_path):
    description = shutil.copytree(models / "neural", tmp_path / "model") / "model.json"
    stored = json.loads(description.read_text())
    stored["encoder"]["name"] = write_encoder(tmp_path / "other", "bert", seed=1)
    description.write_text(json.dumps(stored))
    assert cli("run", "--model", tmp_path / "model").fails_with(1, "has changed")


def test_options_that_contradict_the_model_are_refused(cli, models):
    assert cli("run", "--model", models / "ppat", "--coref", "neural").fails_with(
        2, "--coref lemma"
    )
    assert cli("run", "--model", models / "ppat", "--scorer", "neural").fails_with(
        2, "a ppat model"
    )
    assert cli("run", "--scorer", "ppat").fails_with(2, "needs --model")


def test_train_overwrites_nothing(cli, models, tiny_corpus):
    assert cli("train", tiny_corpus, "-o", models / "neural").fails_with(2, "in use")


@pytest.mark.parametrize("scorer", ["neural", "ppat"])
def test_an_unknown_encoder_gets_one_line(cli, tiny_corpus, tmp_path, scorer):
    options = ["--scorer", scorer, "--coref", "lemma", "--encoder", tmp_path / "no-such-encoder"]
    assert cli("evaluate", tiny_corpus, *options).fails_with(
        1, "no-such-encoder", "cannot be loaded"
    )


@pytest.mark.parametrize(
    ("name", "cause"), [("tokenizer.json", "tokenizer"), ("config.json", "weights")]
)
def test_an_incomplete_encoder_is_not_filled_in_at_random(cli, tiny_corpus, tmp_path, name, cause):
    write_encoder(tmp_path / "encoder", "bert")
    file = tmp_path / "encoder" / name
    if cause == "tokenizer":
        file.unlink()
    else:
        file.write_text(json.dumps(json.loads(file.read_text()) | {"num_hidden_layers": 3}))
    assert cli("evaluate", tiny_corpus, "--encoder", file.parent).fails_with(1, cause, "missing")


@pytest.mark.parametrize("command", [["run"], ["evaluate", "esl"], ["train", "esl", "-o", "new"]])
def test_cuda_without_a_gpu_gets_one_line(cli, monkeypatch, tmp_path, command):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert cli(*command, "--device", "cuda").fails_with(2, "needs a GPU")
