"""Runs the command as `python -m crawler.cli`."""

from crawler.cli import main

if __name__ == "__main__":
    main(prog_name="logicaldoc")
