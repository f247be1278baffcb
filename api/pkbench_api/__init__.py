"""The REST API, which also serves the built front end."""
