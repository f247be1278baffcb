"""Hashes of what code means, which a comment or a move to another folder leaves as they are."""
