"""Numbers as people read them."""

import math


def number(value: float | None, digits: int = 3) -> str:
    if value is None or math.isnan(value):
        return "–"
    text = "∞" if math.isinf(value) else f"{abs(value):.{digits}g}"
    if 1 <= abs(value) < 1e5 and "e" in text:
        text = f"{float(text):.0f}"
    text = text.replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")
    return "−" + text if value < 0 else text


def duration(seconds: float) -> str:
    return f"{max(seconds * 1000, 1):.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def counted(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def sentence(text: str) -> str:
    """An engine message, which starts in lower case, as a sentence."""
    first = text.partition(" ")[0]
    start = text[0].upper() if first.isalpha() and first.isascii() else text[:1]
    return start + text[1:] + ("" if text.endswith((".", "?")) else ".")
