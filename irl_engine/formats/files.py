"""Reading text within a limit, and writing so that a failure leaves the old file whole."""

import errno
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from irl_engine.formats.drafts import replacing
from irl_engine.support.errors import InputError

MAX_BYTES = 64 * 2**20

PathLike = str | os.PathLike[str]


@contextmanager
def reading(path: PathLike) -> Iterator[str]:
    """The file's text. Errors raised while it is parsed are given the file's name."""
    file = Path(path)
    try:
        if file.stat().st_size > MAX_BYTES:
            raise InputError(f"the file is larger than the limit of {MAX_BYTES >> 20} MB")
        yield file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{file.name}: line {line} is not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from error
    except InputError as error:
        raise InputError(f"{file.name}: {error}") from None


def checked_extension(path: PathLike, what: str, allowed: Collection[str]) -> str:
    """The extension in lower case, if it is one that ``what`` can have."""
    if (extension := Path(path).suffix.lower()) not in allowed:
        raise InputError(f"{Path(path).name}: {what} must be a {' or '.join(allowed)} file")
    return extension


def write_atomically(path: PathLike, content: str | bytes) -> None:
    # A lone surrogate, which JSON can hold, goes back out as the escape it came from.
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    target = Path(path).resolve()
    try:
        if target.exists() and not target.is_file():
            raise OSError(errno.EINVAL, "Not a regular file")
        # Replacing a file needs no right to write it, so honour "read-only" ourselves.
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        with replacing(target) as stream:
            if target.exists():
                shutil.copymode(target, stream.name)
            stream.write(data)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
