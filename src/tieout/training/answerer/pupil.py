"""A small generator that learns from a large one, as well as from the labels."""

import random
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from tieout.program.grammar import RESERVED
from tieout.training.answerer import losses
from tieout.training.answerer.batches import Lot, Tensors, collate, encoder_tensors
from tieout.training.answerer.learner import Learner
from tieout.training.answerer.recipe import Recipe
from tieout.training.answerer.rewording import blurred, crossed
from tieout.training.hardware import fastest_dtype

_SHARE_CROSSED = 0.3
_CHOICES_WEIGHT, _VECTORS_WEIGHT = 2.0, 4.0
_TEACHERS = "teachers "


class Pupil(Learner):
    """It repeats the teacher's choices, and its vectors for the words and for the pointers."""

    def __init__(
        self,
        recipe: Recipe,
        feature_names: Sequence[str],
        relation_names: Sequence[str],
        teacher: Learner,
    ) -> None:
        super().__init__(recipe, feature_names, relation_names)
        self.teacher = teacher
        encoder = teacher.network.eval().requires_grad_(False).encoder
        for module in encoder.backbone.modules():
            if isinstance(module, nn.Linear):
                module.to(fastest_dtype(self.device))
        sizes = (each.backbone.config.hidden_size for each in (self.network.encoder, encoder))
        self.words = nn.Linear(*sizes).to(self.device)
        self.pointers = nn.Linear(recipe.decoder_width, teacher.recipe.decoder_width)
        self.pointers.to(self.device)
        self.network.add_module("bridges", nn.ModuleList([self.words, self.pointers]))

    def prepare(self, lot: Lot) -> Tensors:
        draw = random.Random(lot.seed)
        is_crossed = [draw.random() < _SHARE_CROSSED for _ in lot.samples]
        wordings = [
            crossed(sample.evidence, draw.choice(lot.samples).evidence, draw)
            if crosses
            else blurred(sample.evidence, self.recipe.noise, draw)
            for sample, crosses in zip(lot.samples, is_crossed, strict=True)
        ]
        theirs = self.teacher.spell(lot.samples, wordings)
        return {
            **collate(self.spell(lot.samples, wordings), self.relation_names),
            **{_TEACHERS + name: each for name, each in encoder_tensors(theirs).items()},
            "is_labelled": ~torch.tensor(is_crossed),
        }

    def loss(self, tensors: Tensors) -> Tensor:
        batch = self.on_device(tensors)
        theirs = batch | {
            name.removeprefix(_TEACHERS): each
            for name, each in batch.items()
            if name.startswith(_TEACHERS)
        }
        features = self.hide_features(batch)["features"]
        own = self.read(batch | {"features": features})
        with torch.no_grad():
            taught = self.teacher.read(theirs | {"features": features})
        choices = losses.divergence(own.logits, taught.logits, batch["accepted"].any(-1))
        words = losses.misfit(
            self.words(_at(own.states, batch["starts"])),
            _at(taught.states, theirs["starts"]),
            batch["starts"] > 0,
        )
        pointers = losses.misfit(
            self.pointers(own.options[:, RESERVED:]),
            taught.options[:, RESERVED:],
            batch["spans"][..., 0] > 0,
        )
        labelled = self.label_loss(own, batch) * batch["is_labelled"]
        return (labelled + _CHOICES_WEIGHT * choices).mean() + _VECTORS_WEIGHT * (words + pointers)


def _at(states: Tensor, places: Tensor) -> Tensor:
    last = states.shape[1] - 1
    return states.take_along_dim(places.clamp(max=last)[..., None], 1).float()
