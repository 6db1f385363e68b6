"""Checks of an installation. Each yields what is wrong and what to change, and nothing if all is well."""
