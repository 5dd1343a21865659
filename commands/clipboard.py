"""The picture or text on the system's clipboard."""

import PIL.Image
import PIL.ImageGrab
import pyperclip

from ..errors import BadInputError, UnavailableError
from ..i18n import _, cause_of
from ..vision import picture
from ..vision.arrays import Image
from ..vision.picture.formats import decoding


def clipboard_content() -> Image | str:
    """A copied picture, copied text or, on Windows, a picture file that was copied in Explorer."""
    with decoding(name := _("the clipboard")):
        content = _copied_picture() or _copied_text()
    if isinstance(content, PIL.Image.Image):
        return picture.load(content, name)
    if not content:
        raise BadInputError(
            _("The clipboard holds no picture or text. Copy a picture or a puzzle.")
        )
    if isinstance(content, str):
        return content
    if len(content) > 1:
        raise BadInputError("The clipboard holds {count} files. Copy only one.", count=len(content))
    return picture.load(content[0])


def copied_files() -> list[str]:
    with decoding(_("the clipboard")):
        content = _copied_picture()
    return content if isinstance(content, list) else []


def _copied_text() -> str:
    try:
        return pyperclip.paste().strip()
    except (pyperclip.PyperclipException, UnicodeDecodeError):
        return ""


def _copied_picture() -> PIL.Image.Image | list[str] | None:
    try:
        return PIL.ImageGrab.grabclipboard()
    except NotImplementedError as error:
        raise UnavailableError(
            _(
                "Reading the clipboard needs wl-paste on Wayland (sudo apt install wl-clipboard)"
                " or xclip on X11 (sudo apt install xclip)."
            )
        ) from error
    except PIL.UnidentifiedImageError:
        # xclip hands over copied text even when it is asked for a picture.
        return None
    except OSError as error:
        cause = cause_of(error)
        raise UnavailableError("The clipboard cannot be read ({cause}).", cause=cause) from error
