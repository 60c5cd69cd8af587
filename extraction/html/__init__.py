"""From bytes to the tree that a browser would build."""
