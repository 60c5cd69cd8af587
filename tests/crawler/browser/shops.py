"""Small shops whose pages are built by script."""

import json

from tests.support.server import Reply

NAMES = [
    f"{metal} {thing}"
    for metal in ("Copper", "Steel", "Iron")
    for thing in ("Kettle", "Pan", "Jug", "Pot")
]
PRICES = {name: f"{20 + number}.50" for number, name in enumerate(NAMES)}
BATCH = 4

# `load()` appends the next batch of cards, and says whether there are more.
LOADER = """
let batch = 0;
async function load() {
  const answer = await (await fetch(`/api?batch=${batch++}`)).json();
  for (const [name, price] of answer.products) {
    document.getElementById("products").insertAdjacentHTML("beforeend",
      `<li style="height: 400px"><img src="/${batch}.jpg"><h3>${name}</h3><p>£${price}</p>
       <button>Add to basket</button></li>`);
  }
  return answer.more;
}
"""


def api(request):
    start = int(request.query["batch"]) * BATCH
    products = list(PRICES.items())[start : start + BATCH]
    answer = {"products": products, "more": start + BATCH < len(PRICES)}
    return Reply(json.dumps(answer), headers={"Content-Type": "application/json"})


def listing(script, after=""):
    """The pages of a shop whose one listing is filled by `script`."""
    page = (
        "<!doctype html><meta charset=utf-8><title>Kitchen</title><h1>Kitchen</h1>"
        f"<ul id=products></ul>{after}<script src=/loader.js></script><script>{script}</script>"
    )
    return {"/": page, "/loader.js": LOADER, "/api": api}


def with_button():
    script = "load(); more.onclick = async () => { more.hidden = !(await load()) }"
    return listing(script, "<button id=more>Load more</button>")


def product(name, price, *, scripted=True):
    """A product's page, complete but perhaps for its price."""
    fill = f"<script>price.textContent = '£{price}'</script>" if scripted else ""
    return (
        f"<!doctype html><meta charset=utf-8><title>{name}</title><h1>{name}</h1>"
        f"<p id=price>{'' if scripted else '£' + price}</p><button>Add to basket</button>"
        f"<p>{'It is made by hand, and will last for many years of daily use. ' * 8}</p>"
        f"{fill}<script>fetch('/rendered?' + location.pathname)</script>"
    )


def prices(records):
    return {record["fields"]["name"]: record["fields"].get("price") for record in records}
