"""Animated GIF files, which Qt reads but cannot write.

Pillow is imported only when one is written, so that starting the program does not wait for it.
"""

import io
from collections.abc import Iterable, Sequence

import numpy as np
from PySide6.QtGui import QImage

from irl_engine.formats.files import PathLike, checked_extension, write_atomically

_LAST_FRAME_MS = 2000
_EXACT, _BLENDED = 100, 155
"""Of a GIF's 256 colours. The last one marks the pixels that a frame leaves as they are."""


def save_gif(images: Iterable[QImage], frame_ms: int, path: PathLike) -> None:
    """Write ``images`` of one size as a loop that rests on the last."""
    from PIL import Image

    checked_extension(path, "an animation", [".gif"])
    opaque = [image.convertToFormat(QImage.Format.Format_RGB32) for image in images]
    # With one palette, what stands still neither flickers nor is stored again.
    palette = _palette([opaque[0], opaque[len(opaque) // 2], opaque[-1]])
    table = [int.from_bytes(b"\xff" + palette[n : n + 3]) for n in range(0, len(palette), 3)]
    frames = []
    for image in opaque:
        indexed = image.convertToFormat(QImage.Format.Format_Indexed8, table)
        size, pixels = (image.width(), image.height()), bytes(indexed.constBits())
        frames.append(
            frame := Image.frombytes("P", size, pixels, "raw", "P", indexed.bytesPerLine())
        )
        frame.putpalette(palette)
    durations = [frame_ms] * (len(frames) - 1) + [_LAST_FRAME_MS]
    data = io.BytesIO()
    frames[0].save(data, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    write_atomically(path, data.getvalue())


def _palette(images: Sequence[QImage]) -> bytes:
    """The commonest colours exactly, and a spread of the rest for colour bars and soft edges."""
    from PIL import Image

    pixels = np.concatenate([np.frombuffer(each.constBits(), np.uint32) for each in images])
    colours, counts = np.unique(pixels, return_counts=True)
    rgb = (colours[np.argsort(-counts), None] >> np.array([16, 8, 0])).astype(np.uint8)
    spread = Image.fromarray(rgb[None]).quantize(_BLENDED).getpalette() or []
    return rgb[:_EXACT].tobytes() + bytes(spread[: 3 * _BLENDED])
