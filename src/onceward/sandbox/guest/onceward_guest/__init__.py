"""The code inside the sandbox. It is imported once, at build time; each run starts from a snapshot of the result.

A program can patch anything here, so nothing here is a guard.
"""

from onceward_guest import library, wasi

# Before anything else takes its own reference to a function that is mended.
wasi.mend()
library.embed()
