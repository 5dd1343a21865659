"""What the worker calls. Requests and replies cross as JSON, and pictures as BGR bytes."""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol

from tokivision.errors import TokivisionError
from tokivision.i18n import speaking
from tokivision.web import requests
from tokivision.web.annotated import annotated

if TYPE_CHECKING:
    from tokivision.vision.arrays import Image


class Pixels(Protocol):
    """A JavaScript array of bytes, which has been given its picture's size."""

    height: int
    width: int

    def assign_to(self, target: object, /) -> None: ...


def answer(route: str, options: str, content: Pixels | str | None = None) -> str:
    sent = json.loads(options)
    image = None if content is None or isinstance(content, str) else _image(content)
    try:
        with speaking(sent["lang"]):
            if route == "typed":
                reply = requests.typed(sent, str(content or ""))
            elif route == "live":
                reply = requests.live(sent, image)
            elif route == "annotated":
                reply = annotated(sent, image)
            else:
                on_picture = requests.report if route == "report" else requests.picture
                reply = on_picture(sent, image, diagrams=False)
    except TokivisionError as error:
        reply = {"refusal": str(error)}
    return json.dumps(reply)


def keep_frames_with(jpeg_of: Callable[[int, int, int], Any]) -> None:
    """OpenCV.js has no encoder. The browser's takes a BGR array's address and size."""
    from tokivision.web.live import follower_options

    def encode(image: "Image") -> bytearray:
        data, packed = bytearray(), image.copy()
        address = packed.__array_interface__["data"][0]
        jpeg_of(address, *packed.shape[:2]).then(lambda jpeg: data.extend(jpeg.to_bytes()))
        return data

    follower_options["encode"] = encode


def _image(pixels: Pixels) -> "Image":
    import numpy as np  # The worker installs it only when a picture needs it.

    image = np.empty((pixels.height, pixels.width, 3), np.uint8)
    pixels.assign_to(image.reshape(-1))
    return image
