"""Where frames come from: a file, a stream, a device or the screen."""

import os

# OpenCV reads these once, some of them as it is imported, so they are set before anything else.
for _name, _value in {
    # With them, Windows' Media Foundation takes 20 seconds to open a device.
    "OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS": "0",
    # Otherwise a FIFO that waits for its writer holds a lock that every other video needs.
    "OPENCV_FFMPEG_IS_THREAD_SAFE": "1",
    # Both would complain at every attempt to reopen a source, FFmpeg on standard output.
    "OPENCV_LOG_LEVEL": "SILENT",
    "OPENCV_FFMPEG_LOGLEVEL": "-8",
}.items():
    os.environ.setdefault(_name, _value)

# This loads OpenCV, or says what it lacks, before any module here imports it.
from .. import vision  # noqa: E402, F401
