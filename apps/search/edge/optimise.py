"""`python -m apps.search.edge.optimise FOLDER` builds a shard's search graph. It holds the interpreter meanwhile."""

import os
import sys

import qdrant_edge as edge

from apps.search.processes import die_with_parent

if __name__ == "__main__":
    die_with_parent()
    os.nice(5)
    shard = edge.EdgeShard.load(sys.argv[1])
    shard.optimize()
    shard.flush()
    shard.close()
