"""Every sum of money on a page, and what each is for.

Begin with `model` and `finding`, which runs the steps: `passages` joins the text that one sum is
split over, `bare` adds numbers with no currency, `roles` says from the `wording` round each sum
what it is for, and `reductions` corrects that by its neighbours. `sales` compares two sums.
"""

from extraction.blocks.prices.finding import find_prices
from extraction.blocks.prices.model import Price, Prices, Role

__all__ = ["Price", "Prices", "Role", "find_prices"]
