"""File formats, one a file, and what they share. Start with `reader.read`."""
