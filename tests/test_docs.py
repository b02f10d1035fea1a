import re

import pytest

from experiments.results import FOLDER, kept
from experiments.tables import PAGES, refreshed
from ilp_eci.constraints.weights import default_weights
from ilp_eci.options import ScorerName


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_shows_the_kept_results_and_links_to_what_exists(page):
    text = page.read_text(encoding="utf-8")
    assert refreshed(page) == text, "run `python -m experiments.tables`"
    for file, anchor in re.findall(r"\]\(([^)#:]*)(?:#([\w-]+))?\)", text):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.parametrize("path", sorted(FOLDER.glob("default_weights_*")), ids=lambda p: p.stem)
def test_the_default_weights_are_those_that_were_tuned(path):
    scorer = ScorerName(path.stem.rpartition("_")[2])
    assert vars(default_weights(scorer)) == kept(path.stem)["weights"]
