from contextlib import suppress

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from ilp_eci.annotate.language import check_english
from ilp_eci.errors import InputError

FRENCH = (
    "Le pont a été fermé parce qu'un câble avait cédé. Les habitants ont dû faire un long détour, "
    "et plusieurs commerces du quartier ont perdu la moitié de leurs clients pendant les travaux. "
)
ENGLISH = "Engineers closed the bridge because a cable had snapped. "


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Le séisme a provoqué un incendie.", "French"),
        ("LE SÉISME A PROVOQUÉ UN INCENDIE.", "French"),
        ("Der Sturm hat das Dach zerstört.", "German"),
        ("El terremoto causó un incendio.", "Spanish"),
        ("Сервер Microsoft упал после обновления.", "Russian"),
        ("地震引发了火灾。", "Chinese"),
        pytest.param(ENGLISH * 10 + FRENCH * 50, "French", id="an English abstract"),
    ],
)
def test_another_language_is_named(text, language):
    with pytest.raises(InputError, match=f"^report is not in English: it looks like {language}"):
        check_english(text, "report")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Fire.",
        "12:05 503 🔥\x00\x1b",
        "kubelet OOM, etcd timeout",
        "- 09:20 pgbouncer restart\n- 09:25 redis failover",
        "QUAKE CAUSED FIRE IN SAN LUIS POTOSÍ",
        "Ursula von der Leyen quits",
        "Nguyễn Văn Thiệu fled Sài Gòn",
        "Владимир Путин resigned",
        "Xi Jinping (习近平) visits Wuhan",
        "She fed the hens, then mended the gate.",
        pytest.param(FRENCH * 3 + ENGLISH * 500, id="a French abstract"),
    ],
)
def test_english_of_any_kind_is_let_through(text):
    check_english(text, "report")


@seed(0)
@settings(max_examples=200, deadline=None, database=None)
@given(st.text(st.characters()))
def test_any_text_is_let_through_or_refused(text):
    with suppress(InputError):
        check_english(text, "report")
