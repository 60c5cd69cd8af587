"""What is seen in a browser: the `inspector`, the `report` and the `server`.

They share `templates`, and the look and scripts in `static`.
"""
