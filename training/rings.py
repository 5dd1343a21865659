"""Rendered rings whose every slot is labelled, for training the reader and checking its confidence.

They are far harder than the benchmark's pictures. Discs, looks, colours and cameras are crossed at
random, and things are laid on the discs. The floor's place is given, with an error like the fit's.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from samples import colours, conditions
from samples.camera import low_camera
from samples.clock import deal
from samples.disc import HUES, DiscStyle
from samples.looks import Appearance, Look
from samples.paint import clouds, colour
from samples.phone import GAMMA, Phone
from samples.stage import Stage
from tokivision.vision.arrays import Array, Image
from tokivision.vision.clock.crop import Crop
from tokivision.vision.clock.reading import DISC_RADIUS, on_floor, slot_bearings
from tokivision.vision.clock.slots.light import measure_light
from tokivision.vision.clock.slots.network import Content
from tokivision.vision.geometry import place, project, rescaling, turn

from . import clutter

_SIZE = (800, 450)
# Building a stage costs as much as several pictures of it, so each is used this many times.
_PICTURES_OF_A_STAGE = 5
# This is the mean linear light of a lit disc and the floor round it.
_ROUND_A_DISC = 0.08
_CASTS = (colours.grey, colours.grey, colours.night_light, colours.filtered, colours.vivid)
_CONDITIONS = (conditions.clean, conditions.clean, conditions.jpeg, conditions.washed)
_CONDITIONS += (conditions.small, conditions.soft, conditions.soft)


@dataclass(frozen=True, eq=False)
class Example:
    image: Image
    floor: Array
    """Where a fit might have put the floor."""
    true_floor: Array
    digits: tuple[int, ...]
    played: tuple[int, ...]
    contents: Array
    """What is drawn in each slot, as the network numbers it."""
    looks: Array
    """(slots, 3): the strength of the digit, its colour and the rim, had nothing been clipped."""
    miscoloured: Array
    """Whether each slot's digit has a hue that is not its own."""
    covered: Array
    """The share of each slot's digit that is under a cover."""


def examples(
    seeds: range, *, lawless: bool = False, looks: Callable[[Generator], Look] = Look.random
) -> Iterator[Example]:
    """For each seed, new clocks and moments of a game on them.

    `lawless` ones break the game's rules, so that the network cannot lean on our guesses at its
    looks: each digit is as common as any other, slots look as they please, and some hues are wrong.
    """
    for seed in seeds:
        rng = np.random.default_rng([seed, 1])
        # Only the two largest clocks have a 6, so the larger of two counts is taken.
        digits, order = deal(rng, int(rng.integers(5, 14, 2).max()))
        strays = (rng.random(len(HUES)) < 0.04 * lawless) * rng.uniform(45, 315, len(HUES))
        style = replace(DiscStyle.wide(rng), hues=tuple(HUES + strays))
        if lawless:
            digits = tuple(rng.integers(1, 7, len(digits)).tolist())
        stage = Stage(rng, digits, _SIZE, style=style)
        if rng.random() < 0.1:
            stage.camera = low_camera(rng, _SIZE)
        for picture in range(_PICTURES_OF_A_STAGE):
            stage.look = looks(rng)
            played = order[: rng.integers(1, len(order) - 1) if picture > 1 else 0]
            yield _example(rng, stage, played, strays[np.subtract(digits, 1)] > 0, lawless)


def _example(
    rng: Generator, stage: Stage, played: tuple[int, ...], miscoloured: Array, lawless: bool
) -> Example:
    count = len(stage.digits)
    beneath = played[-1] if played and rng.random() < 0.6 else int(rng.integers(count))
    moment = stage.moment(played, standing_on=beneath if played or rng.random() < 0.4 else None)
    slots = moment.slots
    if lawless and played and rng.random() < 0.35:
        slots = tuple(_any_appearance(rng) for _ in slots)
    if played and rng.random() < 0.5:
        core = rng.uniform(0.72, 0.95)
        slots = tuple(replace(s, core=core) if s.digit and s.rim < 0.1 else s for s in slots)
    moment = replace(moment, slots=slots, feet=moment.feet + rng.normal(0, 0.06, 2))
    camera, frame = stage.camera_at(moment), _mottled(rng, stage.draw(moment))
    contents = np.array([_content(*each) for each in zip(stage.digits, slots, strict=True)])
    discs = [camera @ turn(b) @ place(0, -1, DISC_RADIUS) for b in slot_bearings(count)]
    covered = clutter.strew(rng, frame, discs, contents, rng.poisson(0.6 if lawless else 0.25))

    if rng.random() < 0.15:
        # The picture's edge cuts the nearest disc, anywhere from its middle to its rim.
        nearest = project(camera, on_floor(slot_bearings(count), rng.uniform(1, 1 + DISC_RADIUS)))
        frame = frame[: round(nearest[:, 1].max())]
    if rng.random() < 0.55:
        image, moved, gain = _filmed(rng, frame)
        # A tile's light is a share of the highlights, which the phone has clipped.
        strength = gain ** (1 / GAMMA) * _contrast(frame, camera) / _contrast(image, moved @ camera)
    else:
        (image, moved), strength = _captured(rng, frame), 1
    has_colour = np.ptp(image[::16, ::16], axis=-1).any()
    looks = strength * np.array(
        [(s.digit, s.digit * s.saturation * has_colour, s.rim) for s in slots]
    )
    # The error is in ring radii. It is larger where few rims are left for the fit to hold on to.
    across, down, growth, twist = rng.normal(0, 0.007 if rng.random() < 0.8 else 0.02, 4)
    true_floor = moved @ camera
    floor = true_floor @ place(across, down, 1 + growth) @ turn(twist)
    if rng.random() < 0.12:
        image = _equalised(rng, image)
    labels = contents, looks, miscoloured, covered
    return Example(image, floor, true_floor, stage.digits, played, *labels)


def _contrast(image: Image, floor: Array) -> float:
    return measure_light(Crop(image, floor), floor).contrast


def _any_appearance(rng: Generator) -> Appearance:
    digit = 0.13 ** rng.random() * (rng.random() < 0.6)
    return Appearance(
        rim=rng.choice([0, 0, digit, rng.uniform(0, 1), rng.uniform(0.8, 1.6)]),
        digit=digit,
        saturation=rng.choice([0, 0, 1, 1, rng.random()]),
        beam=rng.uniform(0.2, 0.7) * (rng.random() < 0.05),
    )


def _content(digit: int, appearance: Appearance) -> int:
    return digit - 1 if appearance.digit else Content.STAIN if appearance.shadow else Content.BARE


def _mottled(rng: Generator, frame: Image) -> Image:
    """The real floor has blotches of many sizes."""
    if rng.random() < 0.5:
        return frame
    blotches = clouds(rng, *_SIZE, int(rng.integers(20, 260))) - 0.5
    return cv2.multiply(frame, cv2.merge([1 + rng.uniform(0.1, 0.7) * blotches] * 3), dtype=0)


def _filmed(rng: Generator, frame: Image) -> tuple[Image, Array, float]:
    """Through a phone, from so far off that a disc may be a dozen pixels tall. Last, its gain."""
    if rng.random() < 0.35:
        # A console's picture is soft and greyish before any camera sees it.
        frame = conditions.softened(rng, frame)
    if rng.random() < 0.15:
        frame = _with_a_reflection(rng, frame)
    if rng.random() < 0.15:
        # The hand that holds the phone shakes.
        frame = cv2.blur(frame, rng.permutation([1, rng.choice([3, 5])]).tolist())
    scale = rng.uniform(0.42, 1.1)
    screen = cv2.resize(frame, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    wall = colour(rng.uniform(0, 360), rng.uniform(0, 0.4), rng.uniform(0, 0.4))
    view = cv2.copyMakeBorder(screen, 0, 20, 0, 0, cv2.BORDER_CONSTANT, value=wall)
    # The band is the brighter part of the picture's dark, and no phone lets that burn out too.
    band = (np.quantile(screen[::4, ::4, 1], 0.72) / 255) ** GAMMA + 0.003
    gain = min(2 ** rng.triangular(-0.5, 3, 5), rng.uniform(0.15, 0.5) / band)
    phone = Phone.random(rng)
    if rng.random() < 0.2:
        phone = phone.with_fringes(rng)
    if rng.random() < 0.3:
        phone = phone.with_tone_mapping(rng)
    photo = conditions.compressed(phone.exposed(rng, view, gain), rng.uniform(55, 95))
    return (
        photo,
        rescaling(scale, scale),
        gain * phone.local_gain(np.array(gain * _ROUND_A_DISC)).item(),
    )


def _equalised(rng: Generator, image: Image) -> Image:
    """With its contrast evened out in patches and its edges sharpened, as a photo app may do."""
    luma, *chroma = cv2.split(cv2.cvtColor(image, cv2.COLOR_BGR2YCrCb))
    luma = cv2.createCLAHE(rng.uniform(1.2, 4), (int(rng.integers(3, 9)),) * 2).apply(luma)
    soft, amount = cv2.GaussianBlur(luma, (0, 0), rng.uniform(0.8, 2.5)), rng.uniform(0, 1.3)
    luma = cv2.addWeighted(luma, 1 + amount, soft, -amount, 0)
    return cv2.cvtColor(cv2.merge([luma, *chroma]), cv2.COLOR_YCrCb2BGR)


def _captured(rng: Generator, frame: Image) -> conditions.Shot:
    """Blur, dimming, a reflection, a cast and a condition, each by its own chance."""
    if rng.random() < 0.2:
        frame = cv2.GaussianBlur(frame, (0, 0), rng.uniform(0.6, 1.8))
    if rng.random() < 0.15:
        frame = cv2.convertScaleAbs(frame, alpha=rng.uniform(0.25, 0.7))
    if rng.random() < 0.15:
        frame = _with_a_reflection(rng, frame)
    if rng.random() < 0.45:
        frame, _ = _CASTS[rng.integers(len(_CASTS))](rng, frame)
    return _CONDITIONS[rng.integers(len(_CONDITIONS))](rng, frame)


def _with_a_reflection(rng: Generator, frame: Image) -> Image:
    pane = np.zeros_like(frame[::4, ::4])
    left, top = rng.integers(0, (pane.shape[1] - 40, pane.shape[0] - 30))
    pane[top : top + 60, left : left + 50] = rng.uniform(15, 70)
    pane = cv2.GaussianBlur(pane, (0, 0), rng.choice([0.7, 10]))
    return cv2.add(frame, cv2.resize(pane, frame.shape[1::-1]))
