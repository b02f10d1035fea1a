"""Measure the neural detector's recipe on topics of ECB+ that its training leaves out.

python -m experiments.shipped.detection
"""

from experiments.results import keep
from experiments.shipped.judging import judge_detection
from experiments.shipped.neural import WORKSHOP, Data
from ilp_eci.evaluation.metrics import Counts
from ilp_eci.neural.frozen import NeuralDetector
from ilp_eci.neural.reader import Reader
from ilp_eci.recipe import FROZEN_ENCODER

if __name__ == "__main__":
    data, reader = Data.read(), Reader(FROZEN_ENCODER, WORKSHOP.device, on_disk=True)
    # Every fifth topic. The recipe was tried out on those one above.
    held_out = [e for e in data.stories + data.chains_only if int(e.topic) % 5 == 0]
    detector = NeuralDetector.fit(
        [e for e in data.with_events if e not in held_out], reader, WORKSHOP
    )
    found = (judge_detection(e, *detector.detect([e.document.having(())])) for e in held_out)
    keep("event_detection_neural", {"tokens, P/R/F1": str(sum(found, Counts()))})
