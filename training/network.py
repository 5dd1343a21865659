"""Train the slot reader on renders, and rewrite its weights: `python -m training.network`.

It needs the `train` extra. Nothing else does, so the checks run without PyTorch.
"""

# pyright: reportMissingImports=false

import os
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np
import torch
import typer
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import fuse_conv_bn_eval

from tokivision.vision.arrays import Array
from tokivision.vision.clock.slots import network
from tokivision.vision.clock.slots.network import Content, Oddity, input_planes

from .tiles import MARGIN, ODDITY_RATES, Labelled, joined, labelled_tiles, varied

# A test holds the numpy network to these tiles, and to what PyTorch made of them.
WITNESS = Path(__file__).resolve().parents[1] / "tests" / "data" / "network.npz"
_BATCH = 128
# This share of the tiles is held out of training, to calibrate the chances on.
_HELD_OUT = 0.04
# An odd digit is shown often enough to be noticed, but it counts this little towards which digit
# it is. The network then trusts colour where the shape has burnt out.
_ODD_DIGIT_WEIGHT = 0.25


def new_model() -> nn.Sequential:
    model, inputs = nn.Sequential(), 4
    for side, stride, channels in network.HIDDEN_LAYERS:
        convolution = nn.Conv2d(inputs, channels, side, stride, bias=False)
        model.extend([convolution, nn.BatchNorm2d(channels), nn.ReLU(inplace=True)])
        inputs = channels
    return model.extend([nn.Conv2d(inputs, sum(network.OUTPUT_SIZES), 1), nn.Flatten()])


def run(model: nn.Module, pixels: Array) -> tuple[Tensor, ...]:
    planes = torch.from_numpy(input_planes(pixels)).permute(0, 3, 1, 2)
    return model(planes).split(network.OUTPUT_SIZES, dim=1)


def loss_of(model: nn.Module, batch: Labelled) -> Tensor:
    contents, oddities, offsets, looks, log_errors = run(model, batch.pixels)
    _, true_contents, true_oddities, true_offsets, true_looks = map(torch.tensor, batch)
    is_digit, is_slot = true_contents < Content.BARE, true_contents != Content.OTHER
    naming = functional.cross_entropy(contents, true_contents, reduction="none")
    noticing = functional.binary_cross_entropy_with_logits(
        oddities, true_oddities.float(), reduction="none"
    )
    placing = (offsets - true_offsets).abs()
    # This is the likelihood of a Laplace distribution, so each error is learned with its look.
    sizing = ((looks - true_looks).abs() + 0.03) * (-log_errors).exp() + log_errors
    return (
        naming * torch.where(true_oddities.any(dim=1), _ODD_DIGIT_WEIGHT, 1)
        + is_digit
        * (0.3 * noticing.sum(dim=1) + 0.6 * placing[:, 0] + 0.08 * sizing[:, :2].sum(dim=1))
        # The band's edges place a bare slot too, though not along the band.
        + is_slot * (0.05 * sizing[:, 2] + 0.6 * placing[:, 1])
    ).mean()


def trained(rng: Generator, tiles: Labelled, steps: int) -> nn.Sequential:
    model = new_model().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, steps, pct_start=0.1)
    for step in range(steps):
        loss = loss_of(model, varied(rng, tiles.rows(rng.integers(len(tiles.pixels), size=_BATCH))))
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        if step % 1000 == 0:
            print(f"Step {step} of {steps}: loss {loss.item():.3f}", flush=True)
    return model.eval()


@torch.no_grad()
def finished(model: nn.Sequential, held_out: Labelled) -> nn.Sequential:
    """Calibrated, with no normalising layers, and rounded to the precision that is stored."""
    usual = held_out.rows(held_out.oddities.sum(axis=1) == 0)
    pixels = usual.pixels[:, MARGIN:-MARGIN, MARGIN:-MARGIN].astype(np.float32)
    odds = torch.cat([run(model, some)[0] for some in np.array_split(pixels, 40)])
    truth = torch.tensor(usual.contents)
    loss, temperature = min(
        (functional.cross_entropy(odds / each, truth).item(), each)
        for each in np.arange(0.7, 2, 0.02).tolist()
    )
    print(f"Held out: loss {loss:.4f} at a temperature of {temperature:.2f}")
    *hidden, last, flatten = model
    named = len(Content) + 6
    last.weight[:named] /= temperature
    last.bias[:named] /= temperature
    last.bias[named : named + len(Oddity)] -= torch.tensor(ODDITY_RATES).logit()
    fused = map(fuse_conv_bn_eval, hidden[::3], hidden[1::3])
    plain = nn.Sequential(*(part for each in fused for part in (each, nn.ReLU())), last, flatten)
    return plain.half().float()


@torch.no_grad()
def save(model: nn.Sequential, some_tiles: Array) -> None:
    layers = [
        torch.column_stack([each.weight.permute(0, 2, 3, 1).flatten(1), each.bias]).half().numpy()
        for each in model[::2]
    ]
    np.savez(network.WEIGHTS, *layers)
    outputs = torch.cat(run(model, some_tiles.astype(np.float32)), dim=1)
    np.savez_compressed(WITNESS, tiles=some_tiles, outputs=outputs.numpy())


def main(seed: int = 0, stages: int = 3000, steps: int = 20_000) -> None:
    """Render this many stages from `seed` up, and train on their tiles."""
    # Each process has one core, and threads that wait for another would slow them all.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")
    cv2.setNumThreads(1)
    with get_context("spawn").Pool() as pool:
        tiles = joined(pool.map(labelled_tiles, range(seed, seed + stages), chunksize=10))
    rng, held_out = np.random.default_rng(seed), round(_HELD_OUT * len(tiles.pixels))
    torch.manual_seed(seed)
    model = trained(rng, tiles.rows(slice(held_out, None)), steps)
    some_tiles = varied(rng, tiles.rows(slice(0, 800, 100))).pixels.astype(np.float16)
    save(finished(model, tiles.rows(slice(held_out))), some_tiles)


if __name__ == "__main__":
    typer.run(main)
