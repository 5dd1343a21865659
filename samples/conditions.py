"""What happens to a frame on its way from the game to a player's file.

Each condition returns the new image, and the homography from the frame to it.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from tokivision.vision.arrays import Array, Image
from tokivision.vision.geometry import place, project, rescaling, shrink, turn

from .lettering import put_text
from .paint import arc, clouds, colour, fading, fill, to_bytes
from .phone import Phone, metered_gain

Shot = tuple[Image, Array]

_PHOTO = (1600, 1200)
_LIVE_VIEW = (1280, 720)
_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


def clean(rng: Generator, frame: Image) -> Shot:
    return compressed(frame, rng.uniform(85, 97)), np.eye(3)


def jpeg(rng: Generator, frame: Image) -> Shot:
    return compressed(frame, rng.uniform(12, 35)), np.eye(3)


def small(rng: Generator, frame: Image) -> Shot:
    image, moved = _resized(frame, 512, 288)
    return compressed(image, rng.uniform(70, 92)), moved


def soft(rng: Generator, frame: Image) -> Shot:
    """A console's picture as a guide prints it: small, blurred and greyish."""
    image, moved = _resized(frame, 600, 350)
    return compressed(softened(rng, image), rng.uniform(70, 90)), moved


def softened(rng: Generator, image: Image) -> Image:
    image = _faded(cv2.GaussianBlur(image, (0, 0), rng.uniform(0.5, 0.9)), rng.uniform(0.7, 0.9))
    return _levels(image, rng.uniform(5, 25), 240)


def washed(rng: Generator, frame: Image) -> Shot:
    image = _levels(_faded(frame, rng.uniform(0.6, 1)), rng.uniform(16, 70), rng.uniform(200, 240))
    return compressed(image, 85), np.eye(3)


def boxed(rng: Generator, frame: Image) -> Shot:
    """In a 4:3 picture: squeezed to fill it, or between black bars."""
    height = int(rng.choice([540, 720]))
    image, moved = _resized(frame, 960, height)
    return _pasted(image, moved, np.zeros((720, 960, 3), np.uint8), 0, (720 - height) // 2)


def ultrawide(rng: Generator, frame: Image) -> Shot:
    """On a 21:9 screen: stretched to fill it, or between black bars."""
    width = int(rng.choice([1920, 2560]))
    image, moved = _resized(frame, width, 1080)
    return _pasted(image, moved, np.zeros((1080, 2560, 3), np.uint8), (2560 - width) // 2, 0)


def uhd(rng: Generator, frame: Image) -> Shot:
    return _resized(clean(rng, frame)[0], 3840, 2160)


def desktop(rng: Generator, frame: Image) -> Shot:
    """A window among icons and text."""
    screen = cv2.resize(to_bytes(clouds(rng, 96, 54, 4, 3) * rng.uniform(40, 255)), (1920, 1080))
    for x, y in rng.uniform(0, (1920, 1080), (25, 2)):
        fill(screen, arc((x, y), rng.uniform(12, 30)), colour(rng.uniform(0, 360), 0.7, 0.9))
        put_text(screen, "Notes 2 of 13", (x, y + 45), 11, (235, 235, 235))
    width = int(rng.uniform(640, 1300))
    image, moved = _resized(frame, width, width * 9 // 16)
    left, top = rng.integers((0, 30), (1920 - width, 1080 - len(image)))
    screen[top - 30 : top, left : left + width] = 230
    return _pasted(image, moved, screen, left, top)


def web_page(rng: Generator, frame: Image) -> Shot:
    """A small picture in a guide, on a large screen full of text and other pictures."""
    width, height = ((1920, 1080), (2560, 1440), (3840, 2160))[rng.integers(3)]
    paper, ink = (235, 30) if rng.random() < 0.7 else (25, 220)
    screen = _cluttered(rng, (width, height), (paper + rng.uniform(-20, 20, 3)).tolist())
    for x, y in rng.uniform(0, (width, height), (30, 2)):
        put_text(screen, "Clear the 10 discs of the Hands of Time", (x, y), height / 70, (ink,) * 3)
    inset = int(max(rng.uniform(0.14, 0.3) * width, 480))
    image, moved = _resized(frame, inset, inset * 9 // 16)
    left, top = rng.integers(0, (width - inset, height - len(image)))
    return _pasted(image, moved, screen, left, top)


def dimmed(rng: Generator, frame: Image) -> Shot:
    """Under a menu's veil, or on a screen that has been left idle."""
    black = rng.uniform(0, 14)
    image = _levels(frame, black, black + rng.uniform(50, 110))
    return compressed(image, rng.uniform(75, 92)), np.eye(3)


def mirrored(rng: Generator, frame: Image) -> Shot:
    """As a front camera or a streaming program shows it."""
    return clean(rng, cv2.flip(frame, 1))[0], place(frame.shape[1] - 1, 0, -1, 1)


def tv_photo(rng: Generator, frame: Image) -> Shot:
    """A phone's photo of a television: tilt, roll, white balance, bloom, moire and glare."""
    moved = _held_up_to(rng, frame)
    room = np.empty((*_PHOTO[::-1], 3), np.uint8)
    room[:] = np.array(colour(rng.uniform(0, 60), rng.uniform(0, 0.5), rng.uniform(0.1, 0.8)))
    return _photographed(rng, _as_a_camera_sees(rng, frame), moved, room)


def askew(rng: Generator, frame: Image) -> Shot:
    """A photo with the phone turned part of the way to either side."""
    return _turned_photo(rng, frame, rng.choice([-1, 1]) * rng.uniform(20, 50))


def sideways(rng: Generator, frame: Image) -> Shot:
    """A photo on its side or upside down, as when a messenger drops its orientation."""
    return _turned_photo(rng, frame, rng.choice([90, 180, 270]))


def bright_room(rng: Generator, frame: Image) -> Shot:
    """A photo exposed for the walls. The screen is dull, and reflects a window."""
    pane = np.zeros((90, 160, 3), np.uint8)
    corners = rng.uniform((35, 10), (95, 45)) + _CORNERS * rng.uniform((25, 25), (55, 55))
    fill(pane, corners, tuple(rng.uniform(25, 70) * rng.uniform(0.9, 1.1, 3)))
    reflection = cv2.resize(cv2.GaussianBlur(pane, (0, 0), rng.uniform(0.5, 2)), frame.shape[1::-1])
    black = rng.uniform(15, 40)
    screen = cv2.add(_levels(frame, black, black + rng.uniform(80, 160)), reflection)
    room = _cluttered(rng, _PHOTO, colour(rng.uniform(0, 360), rng.uniform(0, 0.4), 0.85))
    return _photographed(rng, screen, _held_up_to(rng, frame), room)


def phone(rng: Generator, frame: Image) -> Shot:
    """A phone's live view of a television: close up or from the sofa, in a lit or a dark room."""
    view, moved = _from_the_room(rng, frame)
    return _taken(rng, Phone.random(rng), view, metered_gain(view)), moved


def moire(rng: Generator, frame: Image) -> Shot:
    """A phone's photo with broad coloured fringes, at any exposure up to its own choice."""
    view, moved = _from_the_room(rng, frame)
    camera = Phone.random(rng).with_fringes(rng)
    return _taken(rng, camera, view, metered_gain(view) ** rng.random()), moved


def tone_mapped(rng: Generator, frame: Image) -> Shot:
    """A phone's photo whose tones are mapped locally, and sharpened."""
    view, moved = _from_the_room(rng, frame)
    return _taken(rng, Phone.random(rng).with_tone_mapping(rng), view, metered_gain(view)), moved


def _from_the_room(rng: Generator, frame: Image) -> Shot:
    room, moved = in_a_room(rng, frame.shape[1::-1])
    return on_the_wall(frame, moved, room), moved


def _taken(rng: Generator, camera: Phone, view: Image, gain: float) -> Image:
    return compressed(camera.exposed(rng, view, gain), rng.uniform(75, 92))


def in_a_room(rng: Generator, size: tuple[int, int]) -> Shot:
    """A room, and where in it a screen of this size hangs."""
    width, height = size
    view = _LIVE_VIEW if rng.random() < 0.8 else (_LIVE_VIEW[1], _LIVE_VIEW[0])
    tilt = np.eye(3)
    tilt[2, :2] = rng.uniform(-0.15, 0.15, 2) / width
    x, y = view * rng.uniform(0.47, 0.53, 2)
    moved = place(x, y, rng.uniform(_LIVE_VIEW[0] / 3, 0.95 * view[0]) / width)
    moved = moved @ turn(rng.uniform(-0.08, 0.08)) @ tilt @ place(-width / 2, -height / 2)
    room = _cluttered(rng, view, colour(rng.uniform(0, 360), rng.uniform(0, 0.4), 0.7))
    return cv2.convertScaleAbs(room, alpha=rng.uniform(0.15, 0.6)), moved


def on_the_wall(screen: Image, moved: Array, room: Image) -> Image:
    # Shrinking first takes the mean of the screen's pixels, as a lens does.
    small, back = shrink(screen, round(1.3 * screen.shape[1] * np.hypot(*moved[:2, 0])))
    size, view = room.shape[1::-1], room.copy()
    return cv2.warpPerspective(small, moved @ back, size, view, borderMode=cv2.BORDER_TRANSPARENT)


def _turned_photo(rng: Generator, frame: Image, degrees: float) -> Shot:
    x, y = np.divide(_PHOTO, 2)
    moved = place(x, y, 0.85) @ turn(np.radians(degrees)) @ place(-x, -y) @ _held_up_to(rng, frame)
    room = _cluttered(rng, _PHOTO, colour(rng.uniform(0, 360), 0.2, rng.uniform(0.1, 0.6)))
    return _photographed(rng, _as_a_camera_sees(rng, frame), moved, room)


def _held_up_to(rng: Generator, frame: Image) -> Array:
    """From the frame to a photo of it, by a phone that is roughly level and in front."""
    height, width = frame.shape[:2]
    tilt = np.eye(3)
    tilt[2, :2] = rng.uniform(-0.2, 0.2, 2) / width
    yaw = place(0, 0, rng.uniform(0.88, 1), rng.uniform(0.92, 1))
    x, y = _PHOTO * rng.uniform(0.46, 0.54, 2)
    moved = place(x, y, rng.uniform(0.55, 0.9) * _PHOTO[0] / width)
    moved = moved @ turn(np.radians(rng.uniform(-20, 20))) @ yaw @ tilt
    return moved @ place(-width / 2, -height / 2)


def _photographed(rng: Generator, screen: Image, moved: Array, room: Image) -> Shot:
    bezel = _CORNERS * np.add(screen.shape[1::-1], 50) - 25
    fill(room, project(moved, bezel), (14, 14, 14))
    cv2.warpPerspective(screen, moved, _PHOTO, room, borderMode=cv2.BORDER_TRANSPARENT)
    photo = cv2.GaussianBlur(room, (0, 0), rng.uniform(0.6, 1.6))
    grain = np.tile(rng.integers(0, rng.integers(4, 14), (300, 400, 3), np.uint8), (4, 4, 1))
    return compressed(cv2.add(photo, grain), rng.uniform(70, 92)), moved


def _cluttered(rng: Generator, size: tuple[int, int], background: Sequence[float]) -> Image:
    """Ovals and boxes of all sizes, some of them as dark as the clock's hole."""
    picture = cv2.resize(np.array([[background]], np.uint8), size)
    for centre in rng.uniform(0, size, (30, 2)):
        outline = arc((0, 0), 1) if rng.random() < 0.5 else 2 * _CORNERS - 1
        ink = colour(rng.uniform(0, 360), rng.uniform(0, 0.7), rng.uniform(0.05, 1))
        fill(picture, centre + outline * rng.uniform(0.005, 0.07, 2) * size[0], ink)
    return picture


def _as_a_camera_sees(rng: Generator, frame: Image) -> Image:
    height, width = frame.shape[:2]
    bloom = cv2.GaussianBlur(cv2.resize(frame, (320, 180), interpolation=cv2.INTER_AREA), (0, 0), 2)
    x, y = np.meshgrid(np.linspace(0, 1.78, 320), np.linspace(0, 1, 180))
    glare_x, glare_y, spread = rng.uniform((0, 0, 0.02), (1.78, 1, 0.2))
    glare = rng.uniform(0, 70) * np.exp(-((x - glare_x) ** 2 + (y - glare_y) ** 2) / spread)
    veil = bloom * rng.uniform(0.1, 0.45) + glare[..., None] + rng.uniform(0, 20)
    lit = cv2.add(frame, cv2.resize(to_bytes(veil), (width, height)))
    phase = rng.uniform(60, 250) * (x + rng.uniform(-1, 1) * y + 0.2 * y * y)
    moire = 1 + rng.uniform(0, 0.1) * np.sin(phase[..., None] + np.arange(3) * rng.uniform(0, 1))
    warmth = rng.uniform(-0.16, 0.16)
    gain = moire * (1 - warmth, rng.uniform(0.95, 1.05), 1 + warmth) * rng.uniform(0.8, 1.2)
    return cv2.multiply(lit, cv2.resize(gain.astype(np.float32), (width, height)), dtype=cv2.CV_8U)


def compressed(image: Image, quality: float) -> Image:
    data = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, round(quality)])[1]
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))


def _resized(frame: Image, width: int, height: int) -> Shot:
    method = cv2.INTER_AREA if width < frame.shape[1] else cv2.INTER_LINEAR
    image = cv2.resize(frame, (width, height), interpolation=method)
    return image, rescaling(width / frame.shape[1], height / frame.shape[0])


def _pasted(image: Image, moved: Array, screen: Image, left: int, top: int) -> Shot:
    screen[top : top + image.shape[0], left : left + image.shape[1]] = image
    return screen, place(left, top) @ moved


def _faded(image: Image, saturation: float) -> Image:
    return cv2.transform(image, fading(saturation))


def _levels(image: Image, black: float, white: float) -> Image:
    return cv2.convertScaleAbs(image, alpha=(white - black) / 255, beta=black)
