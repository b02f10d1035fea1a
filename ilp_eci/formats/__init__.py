"""Users' input files, and the reports on them."""
