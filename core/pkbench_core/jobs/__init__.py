"""One job: its request, its stages, its record, and the ways to take it away."""
