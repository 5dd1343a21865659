import io
import struct
import zlib
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import HEIC
from tokivision.errors import BadInputError
from tokivision.vision import picture

RGB = np.array([[(200, 40, 40), (40, 200, 40)], [(40, 40, 200), (128, 128, 128)]], np.uint8)
RGB = RGB.repeat(32, axis=0).repeat(48, axis=1)
BGR = RGB[..., ::-1]
ORIENTATION = 274


def saved(pixels, kind="PNG", **options):
    file = io.BytesIO()
    image = pixels if isinstance(pixels, PIL.Image.Image) else PIL.Image.fromarray(pixels)
    image.save(file, kind, **options)
    return file.getvalue()


def exif(orientation):
    tags = PIL.Image.Exif()
    tags[ORIENTATION] = orientation
    tags[271] = "maker"
    return tags.tobytes()


def assert_shows(image, expected):
    assert (image.dtype, image.shape) == (np.uint8, expected.shape)
    assert np.abs(image.astype(int) - expected).mean() < 5


def png_header(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT")


def strokes(*colours):
    sheet = PIL.Image.new("RGBA", (300, 300))
    for index, colour in enumerate(colours):
        PIL.ImageDraw.Draw(sheet).circle((60 + 80 * index, 150), 30, outline=colour, width=6)
    return sheet


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "AVIF", "BMP", "TIFF", "GIF"])
def test_every_format_gives_the_same_picture(kind):
    assert_shows(picture.load(saved(RGB, kind)), BGR)


def test_heic_is_turned_upright_once():
    assert_shows(picture.load(HEIC), BGR)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF"])
@pytest.mark.parametrize(("orientation", "turns"), [(3, 2), (6, 1), (8, 3)])
def test_exif_rotation_is_applied(kind, orientation, turns):
    assert_shows(picture.load(saved(np.rot90(RGB, turns), kind, exif=exif(orientation))), BGR)


def test_a_damaged_tag_does_not_lose_the_photo():
    # The maker's text becomes the value of a tag that must hold a number.
    tags = exif(6).replace(b"\x01\x0f\x00\x02", b"\x01\x1a\x00\x02")
    assert tags != exif(6)
    assert_shows(picture.load(saved(np.rot90(RGB), "JPEG", exif=tags, dpi=(72, 72))), BGR)


@pytest.mark.parametrize(("mode", "kind"), [("P", "PNG"), ("RGBA", "PNG"), ("CMYK", "JPEG")])
def test_colour_modes(mode, kind):
    image = PIL.Image.fromarray(RGB).convert(mode, palette=PIL.Image.Palette.ADAPTIVE)
    assert_shows(picture.load(saved(image, kind)), BGR)


@pytest.mark.parametrize("suffix", [".png", ".tiff"])
@pytest.mark.parametrize("pixels", [BGR, BGR[..., 0]], ids=["colour", "grey"])
def test_sixteen_bits_keep_their_brightness(suffix, pixels):
    data = cv2.imencode(suffix, pixels.astype(np.uint16) * 257)[1].tobytes()
    assert_shows(picture.load(data), np.broadcast_to(np.atleast_3d(pixels), BGR.shape))


@pytest.mark.parametrize("junk", ["zero", "noise", "half", "bars"])
def test_a_games_junk_alpha_is_dropped(junk):
    random = np.random.default_rng(0)
    frame = random.integers(0, 256, (64, 96, 3), np.uint8)
    frame[:8] = 0
    rows = np.indices((64, 96))[0]
    alpha = {
        "zero": 0 * rows,
        "noise": random.integers(0, 256, rows.shape),
        "half": 255 * (rows > 32),
        "bars": 60 * (rows >= 8),
    }[junk]
    assert (
        picture.load(saved(np.dstack([frame, alpha.astype(np.uint8)]))) == frame[..., ::-1]
    ).all()


@pytest.mark.parametrize("kind", ["PNG", "WEBP", "AVIF", "GIF"])
def test_dark_ink_on_transparency_is_laid_on_white(kind):
    image = picture.load(saved(strokes("black", "red", "blue"), kind))
    assert image[150, 33].max() < 40
    assert image[:100].min() == image[200:].min() == 255


def test_light_ink_on_transparency_is_laid_on_black():
    image = picture.load(saved(strokes("white")))
    assert (image[150, 33].min(), image[0, 0].max()) == (255, 0)


def test_a_white_dial_does_not_hide_the_black_ink_round_it():
    sheet = strokes("black")
    PIL.ImageDraw.Draw(sheet).circle((200, 150), 90, "white", "black", 2)
    assert picture.load(saved(sheet))[0, 0].min() == 255


@pytest.mark.parametrize("name", ["時の狭間.png", "SHOT.JPG", "really a png.webp", "123"])
def test_the_name_does_not_matter(name):
    Path(name).write_bytes(saved(RGB))
    assert_shows(picture.load(name), BGR)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"<html>", "not a picture"),
        (b"II\xbc\x01" + bytes(40), "JXR.*PNG saved beside it"),
        (saved(RGB, "BMP")[:500], "damaged"),
        (png_header(12_000, 10_001), "120 megapixels"),
        (png_header(60_000, 60_000), "120 megapixels"),
    ],
    ids=["empty", "html", "jxr", "cut", "large", "huge"],
)
def test_a_bad_file_is_named_with_its_cause(data, cause):
    Path("shot.png").write_bytes(data)
    with pytest.raises(BadInputError, match=f"^shot.png: .*{cause}"):
        picture.load("shot.png")


def test_a_file_past_the_size_limit_is_refused():
    with Path("big.png").open("wb") as file:
        file.truncate(picture.MAX_BYTES + 1)
    with pytest.raises(BadInputError, match="200 MB"):
        picture.load("big.png")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("absent.png", "absent.png: "),
        (".", "a folder"),
        (None, "not NoneType"),
        (np.zeros((0, 4, 3), np.uint8), "not a BGR image"),
        (np.zeros((4, 4, 3), np.int64), "uint8"),
    ],
)
def test_other_bad_sources(source, message):
    with pytest.raises(BadInputError, match=message):
        picture.load(source)


@pytest.mark.parametrize("array", [BGR, BGR / 255, BGR.astype(np.uint16) * 257])
def test_arrays(array):
    assert (picture.load(array) == BGR).all()


@pytest.mark.parametrize("suffix", sorted(picture.WRITABLE_SUFFIXES))
def test_what_is_encoded_can_be_loaded(suffix):
    assert_shows(picture.load(picture.encode(BGR, suffix)), BGR)


@given(
    st.sampled_from([HEIC, *(saved(RGB, kind, exif=exif(6)) for kind in ("PNG", "JPEG", "WEBP"))]),
    st.dictionaries(st.integers(0, 150), st.integers(0, 255), min_size=1, max_size=3),
)
def test_damage_gives_a_picture_or_one_line(data, changes):
    try:
        image = picture.load(bytes(changes.get(at, byte) for at, byte in enumerate(data)))
    except BadInputError as error:
        assert "\n" not in str(error)
    else:
        assert (image.dtype, image.shape[2]) == (np.uint8, 3)
