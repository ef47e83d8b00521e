"""The hidden file that a save writes first, and the removal of those that killed saves left."""

import os
import re
import secrets
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

if sys.platform != "win32":
    import fcntl

_NAME = re.compile(r"\.irl-draft-[0-9a-f]{16}\.tmp")
_LONGEST_PAUSE_SECONDS = 24 * 3600


@contextmanager
def replacing(target: Path) -> Iterator[BinaryIO]:
    """A draft to write to, which takes the place of ``target`` if all goes well."""
    _remove_abandoned_drafts(target.parent)
    draft = target.with_name(f".irl-draft-{secrets.token_hex(8)}.tmp")
    stream = draft.open("xb")
    try:
        with stream:
            if sys.platform != "win32":
                # The lock dies with its process. Some network drives have no locks.
                with suppress(OSError):
                    fcntl.flock(stream, fcntl.LOCK_EX)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
            if sys.platform == "win32":
                stream.close()  # Windows renames no open file.
            draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _remove_abandoned_drafts(folder: Path) -> None:
    """Tidying up must never fail a save."""
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(OSError):
                if _NAME.fullmatch(entry.name) and entry.is_file(follow_symlinks=False):
                    _remove_if_abandoned(Path(entry))


def _remove_if_abandoned(draft: Path) -> None:
    """Raises OSError while a living save holds the draft."""
    status = draft.stat()
    is_old = time.time() - status.st_mtime > _LONGEST_PAUSE_SECONDS
    if sys.platform == "win32":
        # Windows deletes no open file, but a living draft is closed just before it is renamed.
        if is_old:
            draft.unlink()
    # A save takes its lock before it writes, so an empty draft may be about to be locked.
    elif status.st_size or is_old:
        with draft.open("rb") as stream:
            fcntl.flock(stream, fcntl.LOCK_SH | fcntl.LOCK_NB)
            draft.unlink()
