"""A class's two codes. The class code is a hash of the teacher's, so nothing needs to be stored.

Both are in Crockford's base 32, and end in two check characters that catch a slip of the finger.
"""

import hashlib
import re
import secrets

from pa_engine.errors import InputError

_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LOOKALIKES = str.maketrans("OILU", "011V")
_WORDLIKE = re.compile("[AEY01]|[A-Z]{3}")  # a vowel, a digit that reads as one, or three letters in a row
_CLASS_LENGTH, _TEACHER_LENGTH, _CHECK_LENGTH = 12, 20, 2


def digest(*parts: str) -> bytes:
    """The SHA-256 of some texts."""
    return hashlib.sha256("\n".join(parts).encode()).digest()


def new_teacher_code() -> str:
    """A random code, of about 75 bits, such that neither it nor its class code can spell a word."""
    while True:
        code = _sealed("".join(_wordless_group() for _ in range(_TEACHER_LENGTH // 4))[:-_CHECK_LENGTH])
        if not _WORDLIKE.search(f"{code}-{class_code_of(code)}"):
            return code


def _wordless_group() -> str:
    while _WORDLIKE.search(group := "".join(secrets.choice(_ALPHABET) for _ in range(4))):
        pass
    return group


def class_code_of(teacher_code: str) -> str:
    """The class code that a teacher's code opens. Raises `InputError` if that is mistyped."""
    return _code(digest("class", _read(teacher_code, _TEACHER_LENGTH, "teacher’s code")), _CLASS_LENGTH)


def read_class_code(typed: str) -> str:
    """A class code in its usual form, whatever its case and spacing. Raises `InputError` if it is mistyped."""
    return _read(typed, _CLASS_LENGTH, "class code")


def _read(typed: str, length: int, kind: str) -> str:
    letters = re.sub(r"[^0-9A-Z]", "", typed.upper()).translate(_LOOKALIKES)
    if len(letters) != length:
        raise InputError(f"A {kind} has {length} letters and digits, but this has {len(letters)}.")
    if (code := _sealed(letters[:-_CHECK_LENGTH])).replace("-", "") != letters:
        raise InputError(f"This {kind} has a typing mistake. Check it letter by letter.")
    return code


def _code(source: bytes, length: int) -> str:
    return _sealed("".join(_ALPHABET[byte % 32] for byte in source[: length - _CHECK_LENGTH]))


def _sealed(body: str) -> str:
    """The check is the remainder by a prime, which any one wrong letter or swap of neighbours changes."""
    high, low = divmod(sum(_ALPHABET.index(letter) * 32**place for place, letter in enumerate(body)) % 1021, 32)
    return "-".join(re.findall("....", body + _ALPHABET[high] + _ALPHABET[low]))


PRACTICE_TEACHER_CODE = _code(digest("practice"), _TEACHER_LENGTH)
"""For learning alone. It is no secret."""
PRACTICE_CLASS_CODE = class_code_of(PRACTICE_TEACHER_CODE)
