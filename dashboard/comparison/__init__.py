"""A comparison in words, tables and charts, for its page, the API and the command line."""
