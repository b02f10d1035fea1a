"""What is downloaded on first use: the spaCy pipeline, WordNet and the corpora."""
