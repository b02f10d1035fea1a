import pytest
import torch
from torch import nn

from ilp_eci.neural import loop
from ilp_eci.neural.loop import Schedule, Training

POINTS = torch.linspace(-1, 1, 24).view(8, 3)


def train(checkpoint=None, scores=None, stop_at=None):
    """The final weights, the number of steps taken, and the weights after each epoch."""
    torch.manual_seed(0)
    model, steps, history = nn.Sequential(nn.Dropout(0.3), nn.Linear(3, 1)), [], []
    training = Training(model, Schedule(4, 0.1, 2, 0.01), 0, checkpoint)

    def loss(batch):
        if len(steps) == stop_at:
            raise KeyboardInterrupt
        steps.append(batch)
        return (model(POINTS[batch]) - 1).square().mean()

    def judge():
        history.append(model[1].weight.tolist())
        return scores[training.epochs_done - 1]

    training.run(range(8), loss, judge if scores else None)
    return model[1].weight.tolist(), len(steps), history


@pytest.mark.parametrize("scores", [None, [3, 1, 2, 0], [0, 1, 2, 3]])
def test_an_interrupted_run_resumes_and_ends_as_an_unbroken_one(tmp_path, monkeypatch, scores):
    monkeypatch.setattr(loop, "_MOST_TIME_SAVING", float("inf"))
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "checkpoint", scores, stop_at=10)
    assert train(tmp_path / "checkpoint", scores)[:2] == (train(None, scores)[0], 8)


def test_the_best_epoch_on_development_data_is_kept():
    weights, _, history = train(scores=[0.1, 0.9, 0.5, 0.2])
    assert weights == history[1] != history[3]


def test_a_damaged_checkpoint_means_a_fresh_start(tmp_path):
    (tmp_path / "checkpoint").write_bytes(b"torn")
    assert train(tmp_path / "checkpoint") == train()
