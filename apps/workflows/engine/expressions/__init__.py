"""`{{ node.field }}`: a small Python-like language over plain data."""
