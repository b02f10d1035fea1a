"""Many documents: in batches, on several workers, with a journal to resume from."""
