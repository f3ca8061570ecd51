"""`python -m pa_engine` is `pa-engine`."""

from pa_engine.cli import main

main()
