"""What people ask of a store. The commands, the server and `logicaldoc` all call these functions.

Each takes `store`: a file, a MongoDB URI, an open `Store`, or None for the one that the spider
would use. `selection` opens it, `records`, `changes`, `moves`, `status` and `comparison` each
answer one question, and `tables` lays the answers out for people.
"""
