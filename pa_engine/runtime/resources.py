"""Where the dashboard's scripts and the bundled data are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]

# A wheel carries app.py, pages/ and data/ inside the package; a checkout keeps them beside it.
APP_FOLDER = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
DATA_FOLDER = APP_FOLDER / "data"
