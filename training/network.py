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
from tokivision.vision.clock.slots.network import Content, input_planes

from .doodles import doodles
from .temperature import best_temperature, log_loss
from .tiles import Labelled, joined, labelled_tiles
from .variations import varied

# A test holds the numpy network to these tiles, and to what PyTorch made of them.
WITNESS = Path(__file__).resolve().parents[1] / "tests" / "data" / "network.npz"
_BATCH = 128
# Tiles whose middle is largely as bright as this are the hardest, and are shown twice as often.
_NEARLY_WHITE = 0.7
# This many doodles are drawn for each stage.
_DOODLES = 25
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


@torch.no_grad()
def resume(model: nn.Sequential, weights: Path, some_tiles: Array) -> None:
    """Make the model compute what these stored weights do. Its layers may be wider than theirs."""
    layer, inputs = _planes(some_tiles), 4
    with np.load(weights) as stored:
        matrices = [torch.tensor(stored[name]).float() for name in stored.files]
    for at, matrix in zip(range(0, len(model), 3), matrices, strict=True):
        convolution, outputs = model[at], len(matrix)
        kernels = matrix[:, :-1].reshape(outputs, *convolution.kernel_size, inputs)
        convolution.weight[:outputs] = 0
        convolution.weight[:outputs, :inputs] = kernels.permute(0, 3, 1, 2)
        if convolution.bias is not None:
            convolution.bias[:outputs] = matrix[:, -1]
            break
        # The normalising layer puts back the mean and the spread that it takes out.
        spread, mean = torch.std_mean(convolution(layer)[:, :outputs], dim=(0, 2, 3))
        model[at + 1].weight[:outputs] = spread
        model[at + 1].bias[:outputs] = mean + matrix[:, -1]
        layer, inputs = model[at : at + 3](layer), outputs


def _planes(pixels: Array) -> Tensor:
    return torch.from_numpy(input_planes(pixels)).permute(0, 3, 1, 2)


def run(model: nn.Module, pixels: Array) -> tuple[Tensor, ...]:
    return model(_planes(pixels)).split(network.OUTPUT_SIZES, dim=1)


def loss_of(model: nn.Module, batch: Labelled) -> Tensor:
    contents, oddities, offsets, looks, log_errors, marks = run(model, batch.pixels)
    true_contents, true_oddities, true_offsets, true_looks, marked = map(torch.tensor, batch[2:])
    is_digit, is_slot = true_contents < Content.BARE, true_contents != Content.OTHER
    naming = functional.cross_entropy(contents, true_contents, reduction="none")
    noticing, spotting = _surprise(oddities, true_oddities), _surprise(marks[:, 0], marked)
    placing = (offsets - true_offsets).abs()
    # This is the likelihood of a Laplace distribution, so each error is learned with its look.
    sizing = ((looks - true_looks).abs() + 0.03) * (-log_errors).exp() + log_errors
    return (
        naming * torch.where(true_oddities.any(dim=1), _ODD_DIGIT_WEIGHT, 1)
        + is_digit
        * (0.3 * noticing.sum(dim=1) + 0.6 * placing[:, 0] + 0.08 * sizing[:, :2].sum(dim=1))
        # The band's edges place a bare slot too, though not along the band.
        + is_slot * (0.05 * sizing[:, 2] + 0.6 * placing[:, 1] + 0.3 * spotting)
    ).mean()


def _surprise(log_odds: Tensor, truth: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(log_odds, truth.float(), reduction="none")


def trained(
    rng: Generator, tiles: Labelled, marks: Array, steps: int, start: Path | None
) -> nn.Sequential:
    is_burnt = (tiles.pixels[:, 12:-12, 12:-12, 1] > _NEARLY_WHITE).mean(axis=(1, 2)) > 0.4
    rows = np.concatenate([np.arange(len(is_burnt)), np.flatnonzero(is_burnt)])

    def batch(size: int) -> Labelled:
        return varied(rng, tiles.rows(rng.choice(rows, size)), marks)

    model = new_model().to(memory_format=torch.channels_last)
    if start:
        resume(model, start, batch(8 * _BATCH).pixels)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, steps, pct_start=0.1)
    for step in range(steps):
        loss = loss_of(model, batch(_BATCH))
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        if step % 500 == 0:
            print(f"Step {step} of {steps}: loss {loss.item():.3f}", flush=True)
    return model.eval()


@torch.no_grad()
def finished(model: nn.Sequential, held_out: Labelled) -> nn.Sequential:
    """Calibrated, with no normalising layers, and rounded to the precision that is stored."""
    usual = held_out.rows(held_out.oddities.sum(axis=1) == 0)
    odds = torch.cat([run(model, some)[0] for some in np.array_split(usual.pixels, 40)])
    temperature = best_temperature(odds.numpy(), usual.contents)
    loss = log_loss(odds.numpy() / temperature, usual.contents)
    print(f"Held out: loss {loss:.4f} at a temperature of {temperature:.2f}")
    *hidden, last, flatten = model
    named, rates = len(Content) + 6, torch.tensor(held_out.oddities.mean(axis=0))
    last.weight[:named] /= temperature
    last.bias[:named] /= temperature
    last.bias[named : named + len(rates)] -= rates.logit()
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


def fit(tiles: Labelled, marks: Array, seed: int, steps: int, start: Path | None) -> None:
    """Train on most of the tiles and doodles, calibrate on the rest, and store the weights."""
    rng = np.random.default_rng(seed)
    few_tiles, few_marks = (round(_HELD_OUT * len(each)) for each in (tiles.pixels, marks))
    torch.manual_seed(seed)
    model = trained(rng, tiles.rows(slice(few_tiles, None)), marks[few_marks:], steps, start)
    held_out = varied(rng, tiles.rows(slice(few_tiles)), marks[:few_marks])
    save(finished(model, held_out), held_out.pixels[:800:100].astype(np.float16))


def main(
    seed: int = 3000, stages: int = 2000, steps: int = 16_000, start: Path | None = None
) -> None:
    """Render this many stages from `seed` up, and train on their tiles, from `start`'s weights."""
    # Each process has one core, and threads that wait for another would slow them all.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")
    cv2.setNumThreads(1)
    # The number of threads would change how sums are rounded, and so the weights.
    torch.set_num_threads(1)
    with get_context("spawn").Pool() as pool:
        tiles = joined(pool.map(labelled_tiles, range(seed, seed + stages), chunksize=10))
    fit(tiles, doodles(seed, _DOODLES * stages), seed, steps, start)


if __name__ == "__main__":
    typer.run(main)
