"""From candidates to a record's values.

`weighing` adds signals to each candidate, `choosing` takes the best for each term, and `support`
judges whether those are enough for a record.
"""
