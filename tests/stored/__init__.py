"""Small installations that earlier versions stored, and every later one must open. make.py writes them."""

from pathlib import Path
from zipfile import ZipFile

from packaging.version import Version

FOLDER = Path(__file__).parent
ALL = sorted(FOLDER.glob("*.zip"), key=lambda path: Version(path.stem))
PROMISED = "promised.json"  # in each zip: the answers that its own version gave

ROLES = ("annotator", "viewer", "adjudicator", "owner")  # an account of each name has that role in corpus 1
MARKUP = "\"'><a href=markup>"  # a link is among the few tags that Plotly, too, would obey
DIALOGUE = "A: can you send it?\nB: if you drop it, it breaks"
ENCODER, HUB = "made-up/encoder", "files/hub"  # a Hugging Face cache in storage, so that the backup holds it


def unpack(backup, home):
    """The data folder as that version left it."""
    with ZipFile(backup) as archive:
        archive.extractall(home)
    (home / "database.sqlite3").rename(home / "deixis.sqlite3")
    return home
