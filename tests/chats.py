"""A private window to lay over a game, and a way to tell whether any of it is left."""

import cv2
import numpy as np

SECRET = (255, 0, 255)


def chat_over(image, corners, paper):
    """A window of writing. Its corners are given as shares of the picture."""
    left, top, right, bottom = np.int32(np.multiply(corners, image.shape[1::-1] * 2))
    window = np.full((bottom - top, right - left, 3), paper, np.uint8)
    lines = ("Noel: the password is moogle123", "ok", "Serah: meet me in New Bodhum at six")
    for line, y in enumerate(range(14, len(window), 17)):
        cv2.putText(window, lines[line % 3], (6, y), cv2.FONT_HERSHEY_SIMPLEX, 0.45, SECRET)
    covered = image.copy()
    covered[top:bottom, left:right] = window
    return covered


def has_ink(image):
    """Compression makes thin letters pale."""
    blue, green, red = cv2.split(image.astype(np.int16))
    return ((np.minimum(blue, red) - green > 70) & (abs(blue - red) < 25)).sum() > 5
