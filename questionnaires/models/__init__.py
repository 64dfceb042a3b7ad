from .attempts import Attempt
from .origins import Origin
from .participants import Participant, Seat
from .questionnaires import Image, Questionnaire, Role, Share, Version, load_definition
from .rounds import Access, Round, Showing
from .samples import Sample, Upload, UploadData
from .strikes import Strike

__all__ = [
    "Access",
    "Attempt",
    "Image",
    "Origin",
    "Participant",
    "Questionnaire",
    "Role",
    "Round",
    "Sample",
    "Seat",
    "Share",
    "Showing",
    "Strike",
    "Upload",
    "UploadData",
    "Version",
    "load_definition",
]
