"""Scripts that rebuild the shipped model and the figures in the docs."""
