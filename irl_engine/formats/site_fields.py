"""A world's site, as it stands in a world file."""

import base64
import zlib

import numpy as np

from irl_engine.formats.json_fields import Fields
from irl_engine.support.errors import InputError
from irl_engine.worlds.base import Axis
from irl_engine.worlds.site import MAX_BACKDROP, Site


def site_fields(site: Site) -> Fields:
    fields: Fields = {"across": list(site.across), "up": list(site.up)}
    if site.backdrop is not None:
        packed = base64.b64encode(zlib.compress(site.backdrop.tobytes())).decode()
        fields |= {"backdrop_width": site.backdrop.shape[1], "backdrop": packed}
    return fields


def parse_site(fields: Fields | None) -> Site | None:
    if fields is None:
        return None
    try:
        across, up = (
            Axis(str(name), float(low), float(high))
            for name, low, high in (fields["across"], fields["up"])
        )
        if "backdrop" not in fields:
            return Site(across, up)
        pixels = zlib.decompressobj().decompress(base64.b64decode(fields["backdrop"]), MAX_BACKDROP)
        return Site(
            across, up, np.frombuffer(pixels, np.uint8).reshape(-1, fields["backdrop_width"])
        )
    except KeyError as error:
        raise InputError(f'"site" lacks {error}') from None
    except (TypeError, ValueError, OverflowError, zlib.error) as error:
        raise InputError(f'"site" is damaged: {error}') from None
