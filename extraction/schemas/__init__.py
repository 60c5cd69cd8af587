"""What a record is made of: terms, their types and their synonyms."""
