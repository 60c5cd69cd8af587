"""One harvest shared by many workers, through Redis."""
