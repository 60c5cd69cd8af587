"""Pages that list records: their entries and rows."""
