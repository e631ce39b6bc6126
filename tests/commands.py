import io
import json

from django.core.management import call_command


def command(*arguments):
    """What a `deixis` command prints, parsed if it was asked for JSON."""
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=io.StringIO())
    return json.loads(output.getvalue()) if "--json" in arguments else output.getvalue()
