from .advice import SubscaleAdvice
from .attempts import Attempt
from .downloads import Download, DownloadPiece
from .letters import Letter, LetterState, Mailing, MailPace
from .origins import Origin
from .participants import Membership, Participant, Seat
from .questionnaires import Group, Image, Questionnaire, Role, Share, Version, load_definition
from .rounds import Access, Invited, Review, Round, Showing
from .samples import Sample, Upload, UploadPiece
from .scopes import Scope
from .steps import DraftStep
from .strikes import Strike
from .tabulations import Tabulation, Writing
from .translations import LiveTranslation

__all__ = [
    "Access",
    "Attempt",
    "Download",
    "DownloadPiece",
    "DraftStep",
    "Group",
    "Image",
    "Invited",
    "Letter",
    "LetterState",
    "LiveTranslation",
    "MailPace",
    "Mailing",
    "Membership",
    "Origin",
    "Participant",
    "Questionnaire",
    "Review",
    "Role",
    "Round",
    "Sample",
    "Scope",
    "Seat",
    "Share",
    "Showing",
    "Strike",
    "SubscaleAdvice",
    "Tabulation",
    "Upload",
    "UploadPiece",
    "Version",
    "Writing",
    "load_definition",
]
