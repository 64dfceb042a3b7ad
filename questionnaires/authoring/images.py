"""Questions' pictures. Each is encoded afresh, which also drops the place and time that a camera put in it."""

import hashlib
import io
from collections.abc import Mapping, Set
from typing import IO

from django.utils.translation import gettext as _
from PIL import Image, ImageOps

from ..errors import InputError
from ..models import Questionnaire

MOST_BYTES, MOST_PIXELS, LONGEST_SIDE = 20 * 2**20, 60_000_000, 1400
FORMATS = ["PNG", "JPEG", "GIF", "WEBP"]


def clean_image(file: IO[bytes]) -> bytes:
    with _open(file.read(MOST_BYTES + 1), FORMATS) as image:
        try:
            upright = ImageOps.exif_transpose(image).convert("RGBA")
            upright.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            upright.save(content := io.BytesIO(), "WEBP", quality=90, exif=b"")
        except (OSError, ValueError, SyntaxError) as error:
            raise InputError(_("The image is damaged.")) from error
    return content.getvalue()


def _open(content: bytes, formats: list[str]) -> Image.Image:
    try:
        image = Image.open(io.BytesIO(content), formats=formats)
    except (OSError, Image.DecompressionBombError) as error:
        raise InputError(_("The image must be a PNG, JPEG, GIF or WebP file.")) from error
    if len(content) > MOST_BYTES or image.width * image.height > MOST_PIXELS:
        raise InputError(_("The limit for an image is 20 MB and 60 million pixels."))
    return image


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def store_image(questionnaire: Questionnaire, content: bytes) -> str:
    return questionnaire.images.get_or_create(digest=_digest(content), defaults={"content": content})[0].digest


def check_images(images: Mapping[str, bytes], needed: Set[str]) -> None:
    """Those of a questionnaire file, by digest."""
    for content in images.values():
        _open(content, ["WEBP"]).close()
    if not needed <= set(map(_digest, images.values())):
        raise InputError(_("The file lacks an image that one of its questions shows."))
