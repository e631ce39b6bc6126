"""Corpora that can be fetched from their publishers. These are the only addresses that an import contacts."""

from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from annotation.formats import limits
from annotation.formats.archives import Source
from modeling.errors import InputError
from modeling.progress import Progress


@dataclass(frozen=True)
class Publisher:
    name: str
    title: str
    about: str
    credit: str
    licence: str
    url: str
    format: str


_ALL = (
    Publisher(
        "ami",
        "AMI Meeting Corpus",
        "Recorded meetings with dialogue acts, and “you” labels for some of them. A 23 MB download.",
        "The AMI Consortium (Carletta et al. 2006); “you” labels by Gupta et al. 2007.",
        "CC BY 4.0",
        "https://groups.inf.ed.ac.uk/ami/AMICorpusAnnotations/ami_public_manual_1.6.2.zip",
        "ami",
    ),
    Publisher(
        "ubuntu",
        "Ubuntu Dialogue Corpus",
        "Up to two million support chats. The import takes a long time and many gigabytes.",
        "Lowe, Pow, Serban and Pineau 2015.",
        "Made from Ubuntu's public IRC logs; ask the publisher before passing it on",
        "http://dataset.cs.mcgill.ca/ubuntu-corpus-1.0/ubuntu_dialogs.tgz",
        "ubuntu",
    ),
)
PUBLISHERS = {publisher.name: publisher for publisher in _ALL}


def publisher_named(name: str) -> Publisher:
    if name not in PUBLISHERS:
        raise InputError(f"There is no publisher “{name}”. Choose from {', '.join(PUBLISHERS)}.")
    return PUBLISHERS[name]


def download(publisher: Publisher, folder: Path, progress: Progress) -> Source:
    path, done = folder / publisher.url.rpartition("/")[2], 0
    advice = "Download it by other means, and import the file."
    with path.open("wb") as file:
        try:
            with urlopen(publisher.url, timeout=60) as response:
                size = response.length or 0
                while block := response.read(limits.MB // 4):
                    done += file.write(block)
                    if max(done, size) > limits.UPLOAD:
                        raise InputError(
                            f"{publisher.url} is larger than {limits.UPLOAD // 2**30} GB. {advice}"
                        )
                    progress(done / size if size else 0, f"Downloaded {done / limits.MB:,.1f} MB")
        except (OSError, HTTPException) as error:
            cause = getattr(error, "reason", error)
            raise InputError(f"{publisher.url} could not be fetched ({cause}). {advice}") from None
    if done < size:
        raise InputError(
            f"The download of {publisher.url} broke off after {done:,} of {size:,} bytes. Try again."
        )
    return Source(path.name, done, lambda: path.open("rb"))
