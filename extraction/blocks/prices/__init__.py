"""Every sum of money on a page, and what each is for."""

from extraction.blocks.prices.finding import find_prices
from extraction.blocks.prices.model import Price, Prices, Role

__all__ = ["Price", "Prices", "Role", "find_prices"]
