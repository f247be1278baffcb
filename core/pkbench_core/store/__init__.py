"""The database, which holds the truth about every job."""
