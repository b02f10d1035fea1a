"""From text to a parsed document with events, coreference and discourse relations."""
