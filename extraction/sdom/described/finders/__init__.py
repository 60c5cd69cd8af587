"""Each way in which a reader finds a value: a module a way, each giving candidates."""
