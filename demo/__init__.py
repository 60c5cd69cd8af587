"""A made-up shop to harvest: for `make crawl`, the tests and the benchmarks. Not in the wheel."""
