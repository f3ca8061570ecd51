"""Run the benchmarks and print their tables: `python -m benchmarks`, or some by name. Keep the machine quiet.

The exit status is 1 if any row misses its target.
"""

import sys
from importlib import import_module

from benchmarks.timing import misses

NAMES = ("engine", "kinds", "reading", "ladder", "nodes", "browser", "features", "scale", "needs", "load")

if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"There is no benchmark {unknown.pop()}. Choose from {', '.join(NAMES)}.")
for name in sys.argv[1:] or NAMES:
    print(f"## {name}\n", flush=True)
    import_module(f"benchmarks.{name}").main()
if misses:
    sys.exit("\n".join(["These rows missed their targets:", *misses]))
