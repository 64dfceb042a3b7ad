from .attempts import Attempt
from .origins import Origin
from .questionnaires import Questionnaire, Role, Share, Version, load_definition
from .rounds import Round
from .samples import Sample, Upload

__all__ = [
    "Attempt",
    "Origin",
    "Questionnaire",
    "Role",
    "Round",
    "Sample",
    "Share",
    "Upload",
    "Version",
    "load_definition",
]
