"""Past these sizes input is refused. They admit the whole Ubuntu Dialogue Corpus several times over."""

MB = 2**20

UPLOAD = 4096 * MB
UNPACKED = 32_768 * MB
EXPANSION = 200  # times its own size that an archive may unpack to, beyond WHOLE_FILE
NESTING = 4  # archives within archives; .tar.gz counts as two
FILES = 10_000_000
WHOLE_FILE = 256 * MB  # for formats that cannot be read line by line
HEAD = 32 * MB  # a file up to this size may have any encoding; also the longest line
CELLS = 20_000_000  # in a workbook
UTTERANCE = 100_000  # characters
NAME = 200  # characters of an id, a speaker or a tag
