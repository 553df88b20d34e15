"""Tidies the interpreter before its snapshot. Most of a short run's time goes on copying the pages that it writes."""

import atexit
import gc
import os
import sys

ROOMY = 4096
plugs = [None] * 300_000


def settle():
    sys.dont_write_bytecode = True
    sys.path_importer_cache.clear()
    os.environ.clear()
    atexit._clear()
    # A collection would otherwise write to every object.
    gc.collect()
    gc.freeze()
    _plug_heap()


def _plug_heap():
    """Fill the heap's small holes, so that a run's new objects share a few pages instead of touching hundreds."""
    side_by_side = previous = 0
    for index in range(len(plugs)):
        plugs[index] = object()
        address = id(plugs[index])
        side_by_side = side_by_side + 1 if 0 < address - previous <= 128 else 0
        if side_by_side == ROOMY:
            return
        previous = address
