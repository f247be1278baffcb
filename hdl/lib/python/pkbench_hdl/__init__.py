"""Python that the schemes share: mathematics for their models, and key layouts for their drivers."""
