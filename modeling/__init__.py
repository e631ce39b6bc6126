"""The science of Deixis. Nothing here needs Django, so all of it works in a notebook."""
