"""From checked conversations to rows. Start with `importer.import_files`."""
