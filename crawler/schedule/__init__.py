"""`logicaldoc run`: a file of sites, which of them are due, and a process for each."""
