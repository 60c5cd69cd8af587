"""The release's number. A stored analysis is reused only by the release that made it."""

VERSION = "0.1.0"
