"""Causal-TimeBank (Mirza et al. 2014): news with explicit causal links, in CAT or TimeML."""

from collections import Counter
from pathlib import Path

from ilp_eci.corpora.cat import CatFile, read_cat
from ilp_eci.corpora.corpus import Corpus, LabelledText, gather_links
from ilp_eci.corpora.markup import parse_xml
from ilp_eci.corpora.timeml import TimeMlFile, read_timeml
from ilp_eci.errors import InputError
from ilp_eci.options import Split
from ilp_eci.resources import catalogue
from ilp_eci.resources.archive import digest_files, read_files

_FOLDS = 10


def read_causal_timebank(source: Path) -> Corpus:
    files = read_files(source, catalogue.CTB_FILES)
    roots = {path: parse_xml(content, path) for path, content in files.items()}
    dropped: Counter[str] = Counter()
    cat_paths = [path for path, root in roots.items() if root.tag != "TimeML"]
    read: dict[str, CatFile | TimeMlFile]
    if cat_paths:
        name, pinned = "ctb", catalogue.CTB_CAT
        read = {path: read_cat(roots[path], path, dropped) for path in cat_paths}
        dropped["TimeML files beside the CAT files"] += len(roots) - len(cat_paths)
    else:
        name, pinned = "ctb-timeml", catalogue.CTB_TIMEML
        read = {path: read_timeml(root, path, dropped) for path, root in roots.items()}

    texts: dict[str, LabelledText] = {}
    for path, file in read.items():
        if (id := path.rpartition(".")[0]) in texts:
            raise InputError(f"{source} has two files for the document {id}.")
        texts[id] = _labelled(id, file, dropped)
    if not any(text.links for text in texts.values()):
        raise InputError(f"{source} is not Causal-TimeBank: it has no CLINK inside a sentence.")
    digest = digest_files({path: files[path] for path in read})
    return Corpus(
        name if digest == pinned.checksum else f"{name}-altered-{digest[:8]}",
        tuple(texts[id] for id in sorted(texts)),
        splits=(Split.DOCUMENT, Split.DEVELOPMENT),
        fold_count=_FOLDS,
        has_chains=False,
        dropped=+dropped,
    )


def _labelled(id: str, file: CatFile | TimeMlFile, dropped: Counter[str]) -> LabelledText:
    rows = []
    for cause, effect in file.links:
        if cause is None or effect is None:
            dropped["links with an end that is no event"] += 1
        elif file.events[cause].sentence != file.events[effect].sentence:
            dropped["links across sentences, which the benchmark does not score"] += 1
        else:
            rows.append((cause, effect, 1))
    links = gather_links(rows, dropped)
    return LabelledText(id, id, file.text, file.sentences, file.events, links, intra_only=True)
