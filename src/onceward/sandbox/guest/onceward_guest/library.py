"""The standard library's folder exists only at build time, so the snapshot carries its source."""

import importlib
import importlib.abc
import importlib.util
import linecache
import sys
import zlib
from functools import partial
from pathlib import Path

ROOT = Path(importlib.util.find_spec("json").origin).parents[1]
LEFT_OUT = {"ensurepip", "idlelib", "site-packages", "test", "tkinter", "turtledemo"}
# Compiling one of these during a run would take far longer than the run.
PRELOADED = """
    _strptime _suggestions abc argparse array ast asyncio base64 bisect calendar collections contextlib copy csv
    dataclasses datetime decimal difflib doctest encodings.ascii encodings.cp1252 encodings.latin_1 encodings.utf_8_sig
    enum fractions functools glob hashlib heapq inspect io itertools json logging math operator pathlib pickle pprint
    queue random re shutil statistics string struct tempfile textwrap time typing unicodedata unittest unittest.mock
"""


class EmbeddedLibrary(importlib.abc.MetaPathFinder, importlib.abc.SourceLoader):
    def __init__(self):
        self.paths, self.sources = {}, {}
        for file in ROOT.rglob("*.py"):
            parts = file.relative_to(ROOT).with_suffix("").parts
            if LEFT_OUT.isdisjoint(parts):
                self.paths[".".join(parts).removesuffix(".__init__")] = str(file)
                self.sources[str(file)] = zlib.compress(file.read_bytes(), 1)

    def find_spec(self, name, path=None, target=None):
        return importlib.util.spec_from_loader(name, self) if name in self.paths else None

    def get_filename(self, name):
        return self.paths[name]

    def get_data(self, path):
        return zlib.decompress(self.sources[path])

    def text(self, path):
        return importlib.util.decode_source(self.get_data(path))


def embed():
    library = EmbeddedLibrary()
    sys.meta_path.append(library)
    for name in PRELOADED.split():
        importlib.import_module(name)
    # Tracebacks find a module's lines through these.
    for path in library.sources:
        linecache.cache[path] = (partial(library.text, path),)
