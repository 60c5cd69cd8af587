"""The logical structure tree: the one model of what rules what on a page.

Begin with `node` and `building`. Labels are found here and nowhere else: `labels` finds them within
a line, `pairs` across blocks, and `tables` in headers. `rooting` puts the title on top. `drawing`
and `writing` write a tree out.
"""
