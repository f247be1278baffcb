"""What the API and the worker share: the catalogue, job specs and results, and the store."""
