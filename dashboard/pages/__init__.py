"""Pages. A view parses the request, calls `annotation` or `worker`, and renders."""
