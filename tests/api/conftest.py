def pytest_ignore_collect(collection_path, config):
    """Schemathesis makes its cases as it is collected, which takes as long as collecting all other tests."""
    return (collection_path.name == "test_schema.py" and "not slow" in config.option.markexpr) or None
