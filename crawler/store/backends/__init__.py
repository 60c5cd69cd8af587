"""The few operations on rows that the store is built from, on SQLite and on MongoDB."""
