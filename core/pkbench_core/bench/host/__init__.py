"""The host of a core that has ports of its own: it turns the manifest's steps into what the bench does."""
