"""What a reader makes of a page at a glance: its prices, regions, subject, listings and kind.

Begin with `model` and `view`, which finds `prices`, `regions` and `subject` in that order. `kind`
then looks for `price_tables` and `listings`, and asks `single` and `apart` whether the page is one
product's all the same. `obstacles` and `shells` tell, from a `glance`, that a page is a notice or
waits for its scripts. `measures` and `class_names` serve them all.
"""
