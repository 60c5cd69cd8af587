"""One self-contained page that shows what was seen on a page, and why."""
