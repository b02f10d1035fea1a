"""Figures as the two papers print them."""

# Gao et al. (2019), Table 2, by topic: P/R/F1 within sentences, across them, and overall.
GAO = {
    "OP": ("22.5/98.6/36.6", "8.4/99.5/15.6", "10.5/99.2/19.0"),
    "Cheng and Miyao (2017)": ("34.0/41.5/37.4", "13.5/30.3/18.7", "17.6/33.9/23.2"),
    "Choubey and Huang (2017b)": ("32.7/44.9/37.8", "11.3/29.5/16.4", "15.5/34.3/21.4"),
    "LR (lexical)": ("38.7/37.0/37.8", "24.3/29.1/26.5", "28.2/31.6/29.8"),
    "LR (causal potential)": ("28.2/61.2/38.6", "10.7/74.6/18.7", "12.9/70.4/21.8"),
    "LR (full)": ("37.6/41.4/39.4", "23.8/33.6/27.9", "27.4/36.1/31.2"),
    "+ score replacement": ("37.0/45.2/40.7", "25.2/48.1/33.1", "27.9/47.2/35.1"),
    "+ main-event": ("38.1/47.6/42.3", "31.5/45.4/37.2", "33.4/46.1/38.7"),
    "+ locality": ("38.0/50.4/43.4", "32.1/45.8/37.8", "33.9/47.3/39.5"),
    "+ syntactic": ("37.2/54.8/44.3", "32.1/48.6/38.7", "33.7/50.6/40.4"),
    "+ discourse": ("37.4/55.8/44.7", "32.2/48.7/38.8", "33.8/51.0/40.6"),
    "+ coreference": ("38.8/52.4/44.6", "35.1/48.2/40.6", "36.2/49.5/41.9"),
}
# The p of its three significance tests, in the order of experiments/gao.py.
GAO_P = "<0.05", "<0.01", "<0.002"

# PPAT, Tables 1 and 2, in the same columns. Its released code and ERGO's split by document.
PPAT = {
    "ERGO, Longformer": ("57.5/72.0/63.9", "51.6/43.3/47.1", "48.6/53.4/50.9"),
    "PPAT, BERT-base": ("62.1/68.8/65.3±1.0", "54.0/50.2/52.0±0.3", "56.8/56.0/56.4±0.3"),
    "PPAT, Longformer": ("60.7/70.5/65.2±0.4", "48.9/49.8/49.3±1.2", "52.9/56.3/54.5±1.0"),
}
PPAT_CTB = {
    "PPAT, BERT-base": "62.5/62.4/62.4±1.1",
    "PPAT, Longformer": "67.9/64.6/66.2±0.7",
}
# Table 3: F1 only.
PPAT_ABLATIONS = {
    "whole": ("65.3", "52.0", "56.4"),
    "pairwise-attention": ("64.8", "49.1", "54.3"),
    "progressive-reasoning": ("64.3", "44.3", "49.9"),
    "causality-guided-training": ("63.1", "48.6", "53.2"),
}
