"""A model, with what a notebook remembers of the frame that it was fitted to."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from profiles.engine.mixture.stopping import Stopping
from profiles.families.mixture import MixtureModel
from profiles.families.protocol import FitOptions, Words
from questionnaires.errors import InputError
from questionnaires.schema.responses import Responses

from .building import build_responses
from .cells import has_names, split_columns, to_frame
from .descriptions import FrameDescription
from .extras import Frame
from .matching import FrameLayout, match_responses
from .rows import find_index, with_row_facts
from .telling import warn_of_columns, working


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
        return self.responses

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


def no_responses(model: MixtureModel) -> Responses:
    return Responses(model.questions, np.empty((0, len(model.questions)), dtype=np.int8))
