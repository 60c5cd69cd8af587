"""`logicaldoc serve`: the store in a browser, through the functions that the commands call.

`app` lists the routes and `guard` refuses what is not from our own pages. `index` makes records
searchable, `responses` renders, and each other module has the pages of one subject.
"""
