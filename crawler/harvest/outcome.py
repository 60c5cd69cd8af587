"""How a harvest ended: its counts, its losses, and whether it can be trusted as whole."""

from collections import Counter
from collections.abc import Mapping

import msgspec

from crawler.harvest.policy import Policy
from crawler.store import Store
from crawler.store.models import CHANGE_KINDS, Harvest, Json, Loss
from crawler.store.records import time_text
from extraction.doubts import Doubt

# How many lost pages the harvest itself names.
NAMED_LOSSES = 100
LONGEST_NAMED = 2000
EXAMPLES_SHOWN = 2


def judge_pages(store: Store, harvest: Harvest, policy: Policy) -> None:
    """Set the harvest's page counts, its lost pages, and the outcome that those alone give."""
    states: Counter[str] = Counter()
    listings: list[Loss] = []
    others: list[Loss] = []
    for page in store.pages.scan(harvest, heavy=()):
        states[page.state] += 1
        if page.state == "lost":
            states["lost listings"] += page.listing
            named = listings if page.listing else others
            if len(named) < NAMED_LOSSES:
                url, cause = page.url[:LONGEST_NAMED], (page.cause or "unknown")[:LONGEST_NAMED]
                named.append(Loss(url=url, cause=cause, listing=page.listing))
    harvest.lost = (listings + others)[:NAMED_LOSSES]
    harvest.counts = {
        "pages": states["read"],
        **{state: states[state] for state in ("lost", "dead", "left")},
        "documents": sum(1 for _ in store.pages.documents(harvest)),
    }
    harvest.reasons = _shortfalls(harvest, states, policy)
    harvest.outcome = "partial" if harvest.reasons else "complete"


def _shortfalls(harvest: Harvest, states: Counter[str], policy: Policy) -> list[str]:
    shortfalls = []
    if harvest.budget_spent:
        shortfalls.append("The page budget (max_pages) was spent before the site was read whole.")
    lost, tried = states["lost"], states["lost"] + states["read"]
    if listings := states["lost listings"]:
        shortfalls.append(f"{listings} {'listing was' if listings == 1 else 'listings were'} lost.")
    elif lost > policy.lost_tolerance * tried:
        shortfalls.append(
            f"{lost} of {tried} pages could not be read, more than the tolerated "
            f"{100 * policy.lost_tolerance:g}%."
        )
    return shortfalls


def judge_records(harvest: Harvest, unread: int, policy: Policy) -> None:
    """Pages may all seem read and yet not give their records, as when a listing answers 404."""
    records = harvest.counts["records"]
    if not harvest.reasons and unread > policy.lost_tolerance * records:
        reason = f"{unread:,} of {records:,} records could not be read, and keep their old values."
        harvest.reasons, harvest.outcome = [reason], "partial"


def held_reasons(harvest: Harvest, signs: list[str], doubts: list[Doubt]) -> list[str]:
    way_out = (
        "The old records are kept; if the site really changed so, run "
        f"`logicaldoc harvests accept {harvest.id}`."
    )
    messages = [doubt.message for doubt in doubts]
    return [f"Drift: {'; '.join(signs)}. {way_out}", *messages] if signs else [*messages, way_out]


def tally(counts: Mapping[str, int]) -> str:
    """Such as "2 new, 9 changed"; empty when nothing changed."""
    kinds = ", ".join(f"{counts[kind]:,} {kind}" for kind in CHANGE_KINDS if counts.get(kind))
    reread = counts.get("reread")
    return f"{kinds}; {reread:,} by a new reading of the same pages" if reread else kinds


def account_of(reasons: list[str], doubts: list[Doubt]) -> list[str]:
    """Lines that tell a harvest's doubts, and why it is not complete."""
    lines = []
    for doubt in doubts:
        lines.append(f"Doubt: {doubt.message}")
        lines += [f"  for example {url}" for url in doubt.examples[:EXAMPLES_SHOWN]]
        if doubt.advice:
            lines.append(f"  to settle it: {doubt.advice}")
    told = {doubt.message for doubt in doubts}
    return lines + [reason for reason in reasons if reason not in told]


def describe(harvest: Harvest) -> Json:
    """The harvest as `logicaldoc harvests` prints it and the webhook receives it."""
    return {
        "_id": harvest.id,
        "name": harvest.name,
        "site": harvest.job.site,
        "start": harvest.job.start,
        "schemas": list(harvest.job.schemas),
        "state": harvest.state,
        "outcome": harvest.outcome,
        "status": int(harvest.status) if harvest.finished else None,
        "reasons": harvest.reasons,
        "doubts": msgspec.to_builtins(harvest.doubts),
        "started": time_text(harvest.started),
        "finished": harvest.finished and time_text(harvest.finished),
        "counts": harvest.counts,
        "lost": [{"url": s.url, "cause": s.cause, "listing": s.listing} for s in harvest.lost],
    }
