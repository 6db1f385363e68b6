"""A whole installation in one zip file, in a form that either profile can load."""
