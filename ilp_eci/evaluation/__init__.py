"""Cross-validation: folds, training within them, and metrics."""
