"""Animated GIF files, which Qt reads but cannot write."""

import io
from collections.abc import Iterable

from PySide6.QtGui import QImage

from irl_engine.formats.files import PathLike, checked_extension, write_atomically

_LAST_FRAME_MS = 2000


def save_gif(images: Iterable[QImage], frame_ms: int, path: PathLike) -> None:
    """Write ``images`` of one size as a loop that rests on the last."""
    # Only here, so that starting the program does not wait for it.
    from PIL import Image

    checked_extension(path, "an animation", [".gif"])
    frames = []
    for image in images:
        rgb = image.convertToFormat(QImage.Format.Format_RGB888)
        size, pixels = (rgb.width(), rgb.height()), bytes(rgb.constBits())
        frame = Image.frombytes("RGB", size, pixels, "raw", "RGB", rgb.bytesPerLine())
        frames.append(frame.quantize(255, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE))
    durations = [frame_ms] * (len(frames) - 1) + [_LAST_FRAME_MS]
    data = io.BytesIO()
    frames[0].save(data, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    write_atomically(path, data.getvalue())
