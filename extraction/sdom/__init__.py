"""The semantic DOM: from blocks to records."""
