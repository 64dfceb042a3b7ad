from ..errors import InputError
from ..translating import gettext as _

MOST_BYTES = 300 * 2**20
MOST_UNPACKED_BYTES = 1000 * 2**20
MOST_ROWS = 500_000
MOST_COLUMNS = 3000
MOST_CELLS = 40_000_000


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(_("The file is larger than the limit of %(most)d MB.") % {"most": MOST_BYTES >> 20})


def check_shape(rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS:
        message = _("The file has %(count)d columns; the limit is %(most)d.")
        raise InputError(message % {"count": columns, "most": MOST_COLUMNS})
    if rows > (most := most_rows(columns)):
        message = _("The file has more than %(most)d rows, the limit for %(width)d columns.")
        raise InputError(message % {"most": most, "width": columns})


def most_rows(columns: int) -> int:
    return min(MOST_ROWS, MOST_CELLS // max(columns, 1))
