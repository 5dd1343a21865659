"""How tokivision knows a picture or a report that it wrote: by a short note at the file's end.

The note holds a checksum of what comes before it. An editor may keep the note, but a picture that
the player has worked on is theirs, and its checksum no longer agrees.
"""

import re
import zlib
from pathlib import Path

# After the note's version come the number of bytes that it vouches for, and their CRC-32.
_NOTE = b"tokivision 1 %d %08x"
_NOTE_AT_THE_END = re.compile(rb"(tokivision 1 (\d+) [0-9a-f]{8}).{0,16}\Z", re.DOTALL)
# The note, and whatever its format wraps it in, fit in this many bytes.
_TAIL_BYTES = 80
# A PNG ends with an empty chunk of this length.
_PNG_END_BYTES = 12


def signed(data: bytes) -> bytes:
    """A file's bytes with the note, put where a reader of its format passes over it."""
    if data.startswith(b"\x89PNG"):
        body, end = memoryview(data)[:-_PNG_END_BYTES], data[-_PNG_END_BYTES:]
        text = b"Software\0" + _note_on(body)
        chunk = b"tEXt" + text
        return b"".join([body, len(text).to_bytes(4), chunk, zlib.crc32(chunk).to_bytes(4), end])
    if data.startswith(b"PK"):
        # A zip with no comment ends with two bytes for the length of one.
        note = _note_on(body := data[:-2])
        return body + len(note).to_bytes(2, "little") + note
    # This is a comment in SVG. Readers of the other formats stop where the picture ends.
    return data + b"<!-- %s -->\n" % _note_on(data)


def is_signed(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - _TAIL_BYTES, 0))
        if not (found := _NOTE_AT_THE_END.search(file.read())):
            return False
        file.seek(0)
        return _note_on(file.read()[: int(found[2])]) == found[1]


def _note_on(body: bytes | memoryview) -> bytes:
    return _NOTE % (len(body), zlib.crc32(body))
