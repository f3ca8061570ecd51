"""Small pieces of sentences."""

from collections.abc import Sequence


def quoted(text: object, marks: str = '""') -> str:
    """The user's text for a message: between `marks`, and without them or control characters. At most 60 letters."""
    shown = "".join(c if c.isprintable() else " " for c in str(text)[:61]).replace(marks[1], "'")
    return f"{marks[0]}{shown[:59] + '…' if len(shown) > 60 else shown}{marks[1]}"


def named(name: object) -> str:
    """A name inside a sentence of prose, in typographic quotes."""
    return quoted(name, "“”")


def listed(items: Sequence[str], total: int | None = None) -> str:
    """The first ten of `total` items, joined as in a sentence."""
    shown, total = list(items[:10]), len(items) if total is None else total
    if total > len(shown):
        shown.append(f"{total - len(shown):,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(count: int, noun: str) -> str:
    """As in "1 row" and "1,200 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
