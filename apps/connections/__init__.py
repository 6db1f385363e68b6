"""Credentials, and the guards on every call to the outside.

kinds.py      declare a kind of connection
opening.py    `open_connection(ctx, name, Kind)` in a node
http.py       `request(...)`: one HTTP call with all the guards
egress.py     `resolve` and `connect`, for every other protocol
breakers/     `async with protected(dependency):` around any other call; the dashboard's controls
"""
