"""A design's folder on its way to a server: which files go, how they are checked, and where they are kept."""
