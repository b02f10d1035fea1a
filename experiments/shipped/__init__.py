"""The recipes of the shipped models, and their measurements."""
