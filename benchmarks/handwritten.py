"""The peer: a spider written for the demo shop alone, with selectors, as one does without us."""

from collections.abc import Iterator
from typing import Any

import scrapy
from scrapy.http import TextResponse

Item = dict[str, Any]


class DemoShopSpider(scrapy.Spider):
    name = "demo-shop"

    def __init__(self, url: str, **kwargs: Any) -> None:
        super().__init__(start_urls=[url], **kwargs)

    def parse(self, response: TextResponse) -> Iterator[scrapy.Request | Item]:
        yield from response.follow_all(css=".masthead nav a, .tiles a, .pager a")
        yield from response.follow_all(css=".card h3 a", callback=self.product)
        for row in response.css("thead + tbody tr"):
            name, sku, material, least, price = row.css("td::text").getall()
            fields = {"name": name, "sku": sku, "material": material, "min_quantity": int(least)}
            yield {"url": response.url, "fields": {**fields, "price": price}}

    def product(self, response: TextResponse) -> Iterator[scrapy.Request | Item]:
        sheet = response.css(".sheet")
        brand, sku = (text.strip() for text in sheet.css(".line::text").getall())
        fields = {
            "name": sheet.css("h1::text").get(),
            "price": sheet.css(".amount span:not(.was)::text").re_first(r"[\d.]+"),
            "regular_price": sheet.css(".was::text").re_first(r"[\d.]+"),
            "availability": "InStock" if sheet.css(".ready") else "OutOfStock",
            "description": sheet.css(".story::text").get(),
            "image": response.urljoin(sheet.css("img::attr(src)").get("")),
            "category": response.css(".trail a::text").getall()[-1],
            "brand": brand,
            "sku": sku,
        }
        item = {"url": response.url, "fields": fields}
        if more := sheet.css("a.more::attr(href)").get():
            yield response.follow(more, self.specifications, cb_kwargs={"item": item})
        else:
            yield from self.specifications(response, item)

    def specifications(self, response: TextResponse, item: Item) -> Iterator[Item]:
        rows = (row.css("th::text, td::text").getall() for row in response.css(".facts tr"))
        yield {**item, "attributes": [{"name": name, "value": value} for name, value in rows]}
