"""Nights of a shop that changes, with faults drawn by chance. The real crawler harvests it.

After each step no product that is for sale is gone, no id has changed, no record is thinner, each
value is one that the shop showed, no price is older than the one before, and no change is put down
to the shop that it never makes. After two quiet nights the store equals the shop.

The seed decides the order of fetches too, so a run can be repeated.
"""

import random
from collections import Counter
from datetime import timedelta

from tests.support.commands import crawl
from tests.support.dying import dying_in
from tests.support.model_shop import ModelShop, availability_of, faults_of
from tests.support.nights import SITE, Nights, clock_off_by
from tests.support.ordering import seeded_order
from tests.support.server import Reply, serve
from tests.support.shop import CATEGORIES

# The last two nights of each so many are quiet.
CYCLE = 10
LASTING_TERMS = {"sku", "url", "brand", "description", "availability", "color", "categories"}
# The terms that the shop changes, and the headers under which its tables show them.
CHANGING = {
    *("name", "url", "price", "regular_price", "availability", "category", "categories"),
    *("Product", "Price", "Availability"),
}
# Where a process may die, and in which call at the latest.
DEATHS = (
    ("crawler.frontier.scheduler:Scheduler.settle", 25),
    ("crawler.store.pages:Pages.put", 25),
    ("crawler.store.findings:Findings.stage", 1),
    ("crawler.store.changes:Changes.append", 1),
)


class Simulation:
    """`run` raises `AssertionError`, with the last nights' events, where a promise is broken."""

    def __init__(self, seed, location, folder):
        self._chance = random.Random(seed)
        self._shop = ModelShop(self._chance)
        self._place = (location, folder)
        self._log = [f"seed {seed}"]
        # By target: the fault's name, its answer, and its last night.
        self._faults = {}
        self._ids, self._ages, self._terms, self._active = {}, {}, {}, set()
        # The codes of things whose own pages have said, falsely, that they are withdrawn.
        self._belied = set()
        self._last_change = 0
        self.events = Counter()

    def run(self, count):
        etags = self._chance.random() < 0.5
        with serve(self._shop, etags=etags) as server, seeded_order(self._chance.random()):
            self._nights = Nights(server, *self._place)
            for night in range(count):
                self._log.append(f"night {night}")
                with clock_off_by(timedelta(days=night)):
                    if night == 0 or night % CYCLE >= CYCLE - 2:
                        self._quiet_night(is_second=night % CYCLE != CYCLE - 2)
                    else:
                        self._troubled_night(night)
                self.events["nights"] += 1

    def _quiet_night(self, is_second):
        self._faults.clear()
        self._nights.server.recover()
        self._harvest()
        self._accept()
        if is_second:
            self._check_equal()
            self._belied.clear()

    def _troubled_night(self, night):
        self._change_the_shop()
        self._draw_faults(night)
        steps = {
            self._harvest: 12,
            self._harvest_by_a_wrong_clock: 2,
            self._harvest_on_a_budget: 2,
            self._harvest_what_changed: 2,
            self._harvest_and_reextract: 2,
            self._harvest_overtaken: 1,
            self._harvest_killed: 0.7,
        }
        [step] = self._chance.choices(list(steps), list(steps.values()))
        self._note(step.__name__.strip("_"))
        step()
        held = self._nights.last()
        if self._chance.random() < 0.2:
            self._harvest_a_category()
        if self._chance.random() < 0.6:
            self._accept(held)

    def _change_the_shop(self):
        for _ in range(self._chance.randint(1, 3)):
            self._log.append(f"  {self._shop.move_on()}")

    def _draw_faults(self, night):
        chance, shop, server = self._chance, self._shop, self._nights.server
        self._faults = {target: one for target, one in self._faults.items() if one[2] >= night}
        targets = [*shop.targets(), "/static/shop.css"]
        for target in chance.sample(targets, chance.randint(0, 4)):
            name, answer = chance.choice(list(faults_of(shop, chance).items()))
            self._faults[target] = (name, answer, night + chance.choice((0, 0, 1, 2)))
            self.events["faults"] += 1
        if chance.random() < 0.03:
            rules = Reply(f"User-agent: *\nDisallow: {chance.choice(('/p/', '/kitchen/'))}\n")
            self._faults["/robots.txt"] = (rules.body, rules, night)
        server.recover()
        for target, (name, answer, _) in self._faults.items():
            server.answer(target, answer)
            self._log.append(f"  {target} answers: {name}")
            if name == "404":
                self._belied |= {one.sku for one in shop.products if one.path == target}

    def _harvest(self, start="/", **arguments):
        result = self._nights.harvest(start, **arguments)
        self._log.append(f"  {start}: {result.output.splitlines()[0]}")
        self._demand("a fault in logicaldoc" not in result.output, result.output)
        stored = self._check()
        if result.status == 0:
            self._demand(
                all(one in stored for one in result.records), "the feed is not the store's"
            )

    def _harvest_a_category(self):
        self._note("harvest_a_category")
        self._change_the_shop()
        self._harvest(self._chance.choice(list(CATEGORIES.values())).path)

    def _harvest_by_a_wrong_clock(self):
        with clock_off_by(timedelta(days=self._chance.choice((-3, -400, 365)))):
            self._harvest()

    def _harvest_on_a_budget(self):
        self._harvest(max_pages=self._chance.randint(8, 30))

    def _harvest_what_changed(self):
        self._harvest(refresh="changed")

    def _harvest_and_reextract(self):
        self._harvest()
        self._harvest_a_category()
        lasts = {one["start"]: one["state"] for one in self._nights.read("harvests")}
        self._nights.run("reextract")
        changes = self._nights.read("changes", "--after", self._last_change)
        self._demand("held" in lasts.values() or not changes, f"reextract made {changes}")
        self._check()

    def _harvest_overtaken(self):
        with self._nights.overtaken(self._chance.choice(("/trade/", "/kitchen/cookware/"))):
            self._harvest_a_category()
        self._check()

    def _harvest_killed(self):
        nights, chance = self._nights, self._chance
        method, calls = chance.choice(DEATHS)
        settings = {
            **nights.store_settings,
            **dying_in(method, chance.randint(1, calls), ["tests.support.ordering.SeededOrder"]),
            "ORDER_SEED": chance.random(),
            "ANALYSIS_PROCESSES": 0,
            "RETRY_TIMES": 0,
        }
        crawl(nights.server.url, nights.folder, site=SITE, settings=settings)
        self._check()

    def _accept(self, harvest=None):
        harvest = harvest or self._nights.last()
        if harvest["state"] == "held":
            self._note("accept")
            self._log.append(f"  {harvest['reasons'][0]}")
            self._nights.accept(harvest)
            self._check()

    def _check(self):
        shop, active, stored = self._shop, set(), self._nights.read("export")
        for record in stored:
            fields = record["fields"]
            code = shop.codes.get(fields.get("name"))
            self._demand(code and fields.get("sku", code) == code, f"no such thing: {record}")
            self._demand(code not in active, f"{code} has two records")
            active.add(code)
            self._demand(self._ids.setdefault(code, record["_id"]) == record["_id"], f"{code}'s id")
            self._demand(fields.get("price") in shop.prices[code], f"never shown: {record}")
            age = shop.prices[code].index(fields["price"])
            self._demand(age >= self._ages.get(code, 0), f"{code}'s price has turned back")
            self._ages[code] = age
            self._check_values(code, fields)
        # One that the shop has brought back may not have been seen yet.
        lost = self._active - active - self._belied
        self._demand(not lost & {one.sku for one in shop.goods}, f"gone, but for sale: {lost}")
        self._active = active
        self._check_causes()
        return stored

    def _check_causes(self):
        for change in self._nights.read("changes", "--after", self._last_change):
            self._last_change = change["seq"]
            if (change["change"], change["cause"]) == ("changed", "site"):
                before, after = (_with_labels(change[side]) for side in ("before", "after"))
                names = {one for one in before | after if before.get(one) != after.get(one)}
                self._demand(names <= CHANGING, f"the shop did not make {change}")

    def _check_values(self, code, fields):
        shown, origin = self._shop.shown.get(code, ()), self._nights.server.url_of("")
        for term in {term for term, _ in shown} & fields.keys():
            values = fields[term] if term == "categories" else [fields[term].removeprefix(origin)]
            self._demand(all((term, one) in shown for one in values), f"{term} of {fields}")
        had = self._terms.get(code, set()) & LASTING_TERMS
        self._demand(had <= fields.keys(), f"{had - fields.keys()} has left {fields}")
        self._terms[code] = set(fields)

    def _check_equal(self):
        stored = self._nights.records()
        odd = stored.keys() ^ {one.sku for one in self._shop.goods}
        self._demand(not odd, f"stored or for sale, but not both: {odd}")
        for thing in self._shop.goods:
            truth = {"name": thing.name, "price": str(thing.price)}
            if thing in self._shop.products:
                truth["url"] = self._nights.server.url_of(thing.path)
                truth["availability"] = availability_of(thing)
                truth["categories"] = sorted(thing.categories)
            record = stored[thing.sku]
            is_equal = truth.items() <= record["fields"].items() and "stale" not in record
            self._demand(is_equal, f"{truth} is stored as {record}")

    def _note(self, event):
        self.events[event] += 1
        self._log.append(f"  {event}")

    def _demand(self, holds, problem):
        assert holds, "\n".join([self._log[0], *self._log[1:][-45:], str(problem)])


def _with_labels(values):
    """Each attribute as a value of its own."""
    fields = {name: one for name, one in values.items() if name != "attributes"}
    return fields | {pair["name"]: pair["value"] for pair in values.get("attributes", ())}
