import io
import struct
import subprocess
import sys
import tomllib
import zlib
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw
import pytest
from hypothesis import given
from hypothesis import strategies as st
from packaging.requirements import Requirement

from support import HEIC, ROOT
from tokivision.errors import BadInputError, UnavailableError
from tokivision.parse.styles import STILL_SUFFIXES
from tokivision.vision import picture
from tokivision.vision.picture import limits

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
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT") + chunk(b"IEND")


def strokes(*colours):
    sheet = PIL.Image.new("RGBA", (300, 300))
    for index, colour in enumerate(colours):
        PIL.ImageDraw.Draw(sheet).circle((60 + 80 * index, 150), 30, outline=colour, width=6)
    return sheet


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "AVIF", "BMP", "TIFF", "GIF"])
def test_every_format_gives_the_same_picture(kind):
    assert_shows(picture.load(saved(RGB, kind)), BGR)


@pytest.mark.parametrize("kind", ["PNG", "WEBP", "GIF", "TIFF"])
def test_the_first_of_several_frames_is_read(kind):
    later = PIL.Image.fromarray(RGB[::-1])
    assert_shows(picture.load(saved(RGB, kind, save_all=True, append_images=[later])), BGR)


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
        (b"\xff\x0a" + bytes(40), "JPEG XL.*PNG"),
        (bytes.fromhex("0000000c4a584c200d0a870a") + bytes(40), "JPEG XL.*PNG"),
        (saved(RGB, "BMP")[:500], "damaged"),
        (png_header(12_000, 10_001), "120 megapixels"),
        (png_header(60_000, 60_000)[:-12], "120 megapixels"),
        (saved(RGB, "JPEG").replace(b"\x08\0\x40\0\x60", b"\x08\x30\0\x30\0"), "120 megapixels"),
    ],
    ids=["empty", "html", "jxr", "jxl", "boxed jxl", "cut", "large", "huge and cut", "large jpeg"],
)
def test_a_bad_file_is_named_with_its_cause(data, cause):
    Path("shot.png").write_bytes(data)
    with pytest.raises(BadInputError, match=f"^shot.png: .*{cause}"):
        picture.load("shot.png")


def test_a_file_past_the_size_limit_is_refused():
    with Path("big.png").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(BadInputError, match="200 MB"):
        picture.load("big.png")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("absent.png", "absent.png: "),
        (".", "a folder"),
        (None, "not NoneType"),
        (io.StringIO("text"), "open as text"),
        (PIL.Image.new("RGB", (0, 4)), "no pixels"),
        (np.zeros((0, 4, 3), np.uint8), "not a BGR image"),
        (np.zeros((4, 4, 3), np.int64), "uint8"),
    ],
)
def test_other_bad_sources(source, message):
    with pytest.raises(BadInputError, match=message) as refusal:
        picture.load(source)
    assert "tokivision" not in str(refusal.value)


@pytest.mark.parametrize("array", [BGR, BGR / 255, BGR.astype(np.uint16) * 257])
def test_arrays(array):
    assert (picture.load(array) == BGR).all()


@pytest.mark.parametrize("suffix", STILL_SUFFIXES)
def test_what_is_encoded_can_be_loaded(suffix):
    assert_shows(picture.load(picture.encode(BGR, suffix)), BGR)


@given(
    st.sampled_from(
        [
            HEIC,
            *(
                saved(RGB, kind, exif=exif(tag))
                for kind in ("PNG", "JPEG", "WEBP")
                for tag in (1, 6)
            ),
            saved(RGB),
            saved(RGB, "JPEG"),
        ]
    ),
    st.dictionaries(st.integers(0, 150), st.integers(0, 255), min_size=1, max_size=3),
)
def test_damage_gives_a_picture_or_one_line(data, changes):
    try:
        image = picture.load(bytes(changes.get(at, byte) for at, byte in enumerate(data)))
    except BadInputError as error:
        assert "\n" not in str(error)
    else:
        assert (image.dtype, image.shape[2]) == (np.uint8, 3)


NOISE = np.random.default_rng(0).integers(0, 256, (48, 64, 3), np.uint8)
JPEG_KINDS = [{}, {"progressive": True}, {"restart_marker_blocks": 1}, {"exif": exif(6)}]


@pytest.mark.parametrize("options", JPEG_KINDS)
@pytest.mark.parametrize("missing", [1, 2])
def test_a_jpeg_that_lacks_only_its_end_mark_is_whole(options, missing):
    data = saved(NOISE, "JPEG", **options)
    assert (picture.load(data[:-missing]) == picture.load(data)).all()


@pytest.mark.parametrize("options", [JPEG_KINDS[0], JPEG_KINDS[2]])
@pytest.mark.parametrize("pixels", [NOISE[:32, :32], RGB], ids=["noise", "flat"])
def test_a_jpeg_cut_anywhere_else_is_refused(options, pixels):
    data = saved(pixels, "JPEG", **options)
    for length in range(data.index(b"\xff\xda"), len(data) - 4):
        with pytest.raises(BadInputError):
            picture.load(data[:length])


def test_a_progressive_jpeg_cut_within_a_pass_is_refused():
    data = saved(NOISE, "JPEG", progressive=True)
    with pytest.raises(BadInputError, match="cut short"):
        picture.load(data[:-100])


def test_a_transparent_colour_is_paper():
    sheet = PIL.Image.new("RGB", (9, 9))
    sheet.putpixel((4, 4), (0, 0, 90))
    image = picture.load(saved(sheet, transparency=(0, 0, 0)))
    assert (image[0, 0].tolist(), image[4, 4].tolist()) == ([255] * 3, [90, 0, 0])


@pytest.mark.parametrize(("dtype", "white"), [(np.int32, 70_000), (np.float32, 1), (">u2", 65535)])
def test_deep_greys_are_scaled(dtype, white):
    greys = (np.array([[0, 0.2, 1]]) * white).astype(dtype)
    assert picture.load(PIL.Image.fromarray(greys))[0, :, 0].tolist() == [0, 51, 255]


@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "WEBP"])
def test_a_pil_image_is_read_as_its_file_is_and_left_alone(kind):
    Path("photo").write_bytes(saved(np.rot90(RGB), kind, exif=exif(6)))
    with PIL.Image.open("photo") as opened:
        size = opened.size
        assert_shows(picture.load(opened), BGR)
        assert_shows(picture.load(opened), BGR)
        assert (opened.size, picture.source_name(opened)) == (size, "photo")


def test_a_pil_image_whose_file_is_closed():
    Path("shot.png").write_bytes(saved(RGB))
    with PIL.Image.open("shot.png") as opened:
        pass
    with pytest.raises(BadInputError, match=r"^shot\.png: .*closed"):
        picture.load(opened)


def test_an_open_file_is_read_from_its_start_and_left_open():
    with Path("shot.png").open("w+b") as file:
        file.write(saved(RGB))
        assert_shows(picture.load(file), BGR)
        assert (file.closed, picture.source_name(file)) == (False, "shot.png")
    with pytest.raises(BadInputError, match=r"^shot\.png: .*closed file\.$"):
        picture.load(file)


class Stream:
    """Like a socket, it gives a little at a time and cannot seek."""

    def __init__(self, pieces):
        self.read = lambda size: next(pieces, b"")


def test_a_stream_is_read_to_its_end_or_to_the_limit():
    assert_shows(picture.load(Stream(iter(saved(RGB).partition(b"IDAT")))), BGR)
    with pytest.raises(BadInputError, match="200 MB"):
        picture.load(Stream(iter(lambda: bytes(1 << 24), None)))


def test_without_a_heic_decoder_only_heic_is_lost(monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    assert_shows(picture.load(saved(RGB, "AVIF")), BGR)
    with pytest.raises(UnavailableError, match=r"HEIC.*JPEG.*pillow-heif"):
        picture.load(HEIC)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    with pytest.raises(UnavailableError, match=r"as a JPEG\.$"):
        picture.load(HEIC)


@pytest.mark.parametrize(
    ("system", "machine", "version", "has_wheel"),
    [
        ("win32", "AMD64", "3.14", True),
        ("darwin", "arm64", "3.11", True),
        ("linux", "aarch64", "3.12", True),
        ("win32", "ARM64", "3.13", True),
        ("linux", "armv7l", "3.11", False),
        ("win32", "x86", "3.12", False),
    ],
)
def test_pillow_heif_is_asked_for_only_where_it_has_a_wheel(system, machine, version, has_wheel):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    markers = {needed.name: needed.marker for needed in map(Requirement, project["dependencies"])}
    place = {"sys_platform": system, "platform_machine": machine, "python_version": version}
    assert markers["pillow-heif"].evaluate(place) == has_wheel


def python(program):
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_decoder_is_imported_only_for_a_file_that_needs_it():
    for name, kind in (("a.png", "PNG"), ("a.jpg", "JPEG"), ("a.avif", "AVIF")):
        Path(name).write_bytes(saved(RGB, kind))
    program = """
import sys, numpy
from tokivision.vision.picture import load
for source in numpy.zeros((2, 2, 3), "uint8"), "a.png", "a.jpg", "a.avif":
    load(source)
    print([name for name in ("PIL", "pillow_heif") if name in sys.modules])
"""
    assert python(program).split() == ["[]", *["['PIL']"] * 3]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limit on memory")
@pytest.mark.parametrize("options", [{}, {"exif": exif(6)}], ids=["screenshot", "turned"])
def test_the_largest_transparent_picture_fits_or_is_refused_for_lack_of_memory(options):
    sheet = PIL.Image.new("RGBA", (10_900, 10_900))
    sheet.paste(strokes("black"))
    sheet.save("large.png", compress_level=1, **options)
    program = """
import re, resource
from tokivision.vision.picture import BadInputError, load
in_use = int(re.search(r"VmSize:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024
for spare in 1_300_000_000, 600_000_000, 100_000_000:
    resource.setrlimit(resource.RLIMIT_AS, (in_use + spare,) * 2)
    try:
        print(load("large.png").shape)
    except BadInputError as error:
        print(error)
"""
    fitted, *refusals = python(program).splitlines()
    assert fitted == "(10900, 10900, 3)"
    assert [line.count("large.png: there is not enough memory") for line in refusals] == [1, 1]
