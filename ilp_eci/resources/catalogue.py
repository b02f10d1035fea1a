"""Where each resource comes from, pinned by checksum."""

import re
from pathlib import Path

import pooch
from rattler import Channel

from ilp_eci.resources.archive import digest_files, read_files
from ilp_eci.resources.download import Download

ESL_COMMIT = "46edefee5e82e0917b823abe0a18bf8c7770f15c"
ESL_BENCHMARK = "0.9"
ECB_TEXTS = "ECB+_LREC2014/ECB+"
ECB_CHECKED = "ECB+_LREC2014/ECBplus_coreference_sentences.csv"
CTB_FILES = r"[^/]+\.(?:xml|tml)"
MECI_FILES = r"causal-en/(?:train|dev)/[^/]+\.ann\.tsvx"

_CTB_COMMIT = "43b593a6bb0dde2dc2e4da7a07bb174f2f7c06ad"
_MECI_COMMIT = "2fdddd3ed296e60d8122b042183554b1110d055e"


def esl_folders(version: str) -> tuple[str, str]:
    """Where a version keeps its texts, and its links."""
    return (
        f"annotated_data/v{version}",
        f"evaluation_format/full_corpus/v{version}/event_mentions_extended",
    )


ESL_TEXTS, ESL_LINKS = esl_folders(ESL_BENCHMARK)


def read_esl_files(source: Path, version: str) -> dict[str, bytes]:
    folders = "|".join(map(re.escape, (*esl_folders(version), ECB_TEXTS)))
    document = rf"(?:{folders})/\d{{1,9}}/\w+(?:\.xml|\.tab)+"
    return read_files(source, f"{document}|{re.escape(ECB_CHECKED)}")


def read_wordnet_files(source: Path) -> dict[str, bytes]:
    return read_files(
        source, r"wordnet/(?:(?:data|index)\.(?:noun|verb|adj|adv)|\w+\.exc|lexnames)"
    )


def _eventstoryline(version: str, checksum: str) -> Download:
    """One archive holds all versions."""
    return Download(
        title=f"EventStoryLine v{version} with ECB+",
        filename="EventStoryLine.zip",
        url=f"https://github.com/tommasoc80/EventStoryLine/archive/{ESL_COMMIT}.zip",
        checksum=checksum,
        digest=lambda path: digest_files(read_esl_files(path, version)),
        folder_name="EventStoryLine",
    )


def _causal_timebank(format: str, checksum: str) -> Download:
    name = f"Causal-TimeBank-{format}"
    repository = "https://raw.githubusercontent.com/paramitamirza/Causal-TimeBank"
    return Download(
        title=f"Causal-TimeBank in {format}",
        filename=f"{name}.zip",
        url=f"{repository}/{_CTB_COMMIT}/{name}.zip",
        checksum=checksum,
        digest=lambda path: digest_files(read_files(path, CTB_FILES)),
        folder_name=name,
    )


CORPUS = _eventstoryline(
    ESL_BENCHMARK, "4bfdadc383499720b6f9e69ae3243faff9dad1e5e84405e378353e4d17c0bc9f"
)
ESL_1_0 = _eventstoryline("1.0", "65f34a3650dba5d76198cc6e7d1b6741d3c8d53a347a164a884dd04a6bcf6bc7")
ESL_1_5 = _eventstoryline("1.5", "2433d45e93214a2dee5010ecae9ff794374232331f077a447f96e9d24eb0509b")
CTB_CAT = _causal_timebank(
    "CAT", "7833a6d1f983ef79c646f9f7505dc49b4be60c67733a0feddd62a52b7e8a43c8"
)
CTB_TIMEML = _causal_timebank(
    "TimeML", "2da8eee9c440bc28b4fef343afe6c913b7442fd9f27f1a0e09198c21cee4210e"
)

MECI = Download(
    title="MECI's English train and dev",
    filename="meci-en.zip",
    url=f"https://github.com/nlp-uoregon/meci-dataset/archive/{_MECI_COMMIT}.zip",
    checksum="057598022851dc6207fb20b2c829247c50db5d34c0c7e57a9f571f59ea568aa1",
    digest=lambda path: digest_files(read_files(path, MECI_FILES)),
    folder_name="meci-dataset",
)

WORDNET = Download(
    title="WordNet 3.0",
    filename="wordnet.zip",
    url="https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip",
    checksum="07f40c306c91d66564078a9d98afa0129e8b16c8a0d726dc31138cd91b5b2c32",
    digest=lambda path: digest_files(read_wordnet_files(path)),
)

_SPACY_PACKAGE = "spacy-model-en_core_web_md-3.8.0-pyhd8ed1ab_0.conda"
SPACY_PIPELINE = Download(
    title="spaCy's en_core_web_md 3.8",
    filename=_SPACY_PACKAGE,
    url=f"{Channel('conda-forge').base_url}noarch/{_SPACY_PACKAGE}",
    checksum="7f17980c348cfb26040533a7f94aa228740375c5645256b1861a52a546f14a6c",
    digest=lambda path: pooch.file_hash(str(path)),
)


def corpora() -> dict[str, Download]:
    """By the names that the commands take."""
    return {
        "esl": CORPUS,
        "esl-1.0": ESL_1_0,
        "esl-1.5": ESL_1_5,
        "ctb": CTB_CAT,
        "ctb-timeml": CTB_TIMEML,
        "meci": MECI,
    }
