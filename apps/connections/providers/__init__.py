"""Clients of model providers. Each provider's file only translates; `client.py` makes the calls."""
