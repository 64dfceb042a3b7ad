"""A model, with what a notebook remembers of the frame that it was fitted to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from profiles.engine.mixture.stopping import Stopping
from profiles.families.mixture import MixtureModel
from profiles.families.protocol import FitOptions, Words
from questionnaires.errors import InputError
from questionnaires.schema.responses import Responses

from ..analysis.profiles import name_questions
from ..analysis.solution import Solution
from .building import build_responses
from .cells import has_names, spell_label, split_columns, to_frame
from .descriptions import FrameDescription
from .extras import Frame
from .matching import FrameLayout, match_responses
from .rows import find_index, read_weights, with_row_facts
from .telling import warn, warn_of_columns, working


@dataclass(eq=False)
class FrameFit:
    model: MixtureModel
    layout: FrameLayout
    responses: Responses | None = None  # None for a model from a file
    index: Frame | None = None
    left_out: Sequence[str] = ()  # the columns that the frame's description says are no questions to model
    words: Sequence[Words] = ()
    is_checked: bool = True  # whether its stop has been calibrated and dry-run

    def check(self) -> MixtureModel:
        """Only replays, files and reports need that, and it takes as long as the search."""
        if not self.is_checked and self.responses is not None:
            with working("Calibrating") as progress:
                self.model = self.model.tune([self.responses], Stopping(), own_rows=True, progress=progress)
            self.is_checked = True
        return self.model

    def read(self, data: Frame, sample_weight: Frame = None, *, with_facts: bool = True) -> Responses:
        """Those of the data, or without any, the model's own. The facts are the rows' weights and origins."""
        if data is not None:
            responses = match_responses(data, self.model.questions, self.layout)
            return with_row_facts(responses, data, sample_weight) if with_facts else responses
        if self.responses is None:
            raise InputError("A model file holds no responses. Give them as `frame`.")
        if sample_weight is None:
            return self.responses
        return replace(self.responses, weights=read_weights(sample_weight, self.index, self.responses))

    def solve(
        self, data: Frame = None, sample_weight: Frame = None, *, needs_rows: bool = True, needs_check: bool = False
    ) -> Solution:
        """Analyses call a question by its code, so here that is its column's name, even one that no file could take."""
        if data is None and self.responses is None and not needs_rows:
            responses = Responses(self.model.questions, np.empty((0, len(self.model.questions)), dtype=np.int8))
        else:
            responses = self.read(data, sample_weight)
        if needs_rows and self.model.fitted.weighting and responses.weights is None:
            warn("The model was fitted with survey weights, but these rows have none, so the figures are unweighted.")
        has_adaptive = needs_rows and responses.adaptive is not None and responses.adaptive.any()
        model = self.check() if needs_check or has_adaptive else self.model
        questions = tuple(replace(each, code=name) for each, name in zip(model.questions, self.names, strict=True))
        return Solution(replace(model, questions=questions), replace(responses, questions=questions), self.words)

    @property
    def names(self) -> list[str]:
        """Of the questions, each unlike the others."""
        names = list(map(spell_label, self.layout.labels or ()))
        return (
            names
            if len(set(filter(None, names))) == len(self.model.questions)
            else name_questions(self.model.questions)
        )

    def index_of(self, data: Frame) -> Frame | None:
        return self.index if data is None else find_index(data)


def fit_frame(data: Frame, options: FitOptions, sample_weight: Frame) -> FrameFit:
    frame = to_frame(data)
    description, columns = FrameDescription.of(frame), split_columns(frame)
    asked = [column for column in columns if not description.leaves_out(column.name)]
    if not asked:
        raise InputError("No column was read as a question to model. `read_responses(…, keep=COLUMN)` makes one so.")
    responses, places = build_responses(asked, description)
    responses = with_row_facts(responses, data, sample_weight)
    with working("Fitting") as progress:
        model = MixtureModel.fit(responses.questions, [responses], options, Stopping(), progress, check=False)
    unused = [columns[places[j]].name for code, j in responses.columns.items() if code not in model.columns]
    warn_of_columns((name, "Left out, since only rows of weight 0 hold an answer.") for name in unused)
    places = [places[responses.columns[code]] for code in model.columns]
    labels = [columns[place].label for place in places] if has_names(data) else None
    return FrameFit(
        model,
        FrameLayout(labels, places, len(columns)),
        responses=responses.aligned(model.questions),
        index=find_index(data),
        left_out=[column.name for column in columns if description.leaves_out(column.name)],
        is_checked=False,
    )
