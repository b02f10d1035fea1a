"""The neural scorers and coreference. Needs neither spaCy nor PuLP."""
