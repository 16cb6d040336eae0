"""Where the shipped demos, scorecard templates and rubrics lie."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries them inside the package; a checkout keeps them at its top, where people can find them.
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

CASES = _ROOT / "cases"
SCORECARDS = _ROOT / "scorecards"
