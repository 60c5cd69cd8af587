"""Where a host lies: on the internet, in a private network, or beside the machine itself."""

import asyncio
import socket
from collections.abc import Iterable
from contextlib import suppress
from enum import IntEnum
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import Any

from crawler.errors import UsageError

Address = IPv4Address | IPv6Address

# IPv6 ranges whose last 32 bits are an IPv4 address: compatible, mapped and NAT64.
IPV4_WRAPPERS = tuple(map(ip_network, ("::/96", "::ffff:0:0/96", "64:ff9b::/96")))
PRIVATE_SUFFIXES = (".localhost", ".local", ".localdomain", ".internal", ".lan", ".home.arpa")


class Zone(IntEnum):
    """A site may lead to its own zone and to those before it."""

    PUBLIC = 0
    PRIVATE = 1
    # Where cloud machines are handed their credentials.
    LINK_LOCAL = 2


def read_networks(listed: Iterable[str]) -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(network.strip(), strict=False) for network in listed]
    except ValueError as error:
        raise UsageError(f"ALLOWED_NETWORKS is wrong: {error}.") from None


def zone_of(addresses: Iterable[Address]) -> Zone:
    """The innermost zone in which any of the addresses lies."""
    return max(map(_zone, addresses), default=Zone.PUBLIC)


def zone_of_name(host: str) -> Zone:
    """The zone of a name that only a proxy can look up, as far as the name tells."""
    name = host.rstrip(".")
    return Zone.PRIVATE if "." not in name or name.endswith(PRIVATE_SUFFIXES) else Zone.PUBLIC


def _zone(address: Address) -> Zone:
    if isinstance(address, IPv6Address):
        if address.is_site_local:
            return Zone.PRIVATE
        if not address.is_loopback and any(address in wrapper for wrapper in IPV4_WRAPPERS):
            address = IPv4Address(address.packed[-4:])
        else:
            address = address.sixtofour or address
    if address.is_link_local:
        return Zone.LINK_LOCAL
    return Zone.PUBLIC if address.is_global and not address.is_multicast else Zone.PRIVATE


def spelt_address(host: str) -> Address | None:
    """The address that a host spells, also in old forms such as `0x7f.1` and `2130706433`."""
    with suppress(ValueError):
        return ip_address(host)
    with suppress(OSError, ValueError):
        return IPv4Address(socket.inet_aton(host.rstrip(".")))
    return None


async def look_up(host: str) -> list[Address]:
    """The host's addresses, from the resolver whose cache the download will then use."""
    if address := spelt_address(host):
        return [address]
    # Importing the reactor installs one, which is Scrapy's to choose.
    from twisted.internet import reactor

    receiver = _Receiver()
    reactor.nameResolver.resolveHostName(receiver, host)
    await receiver.done.wait()
    return receiver.addresses


class _Receiver:
    """Twisted's `IResolutionReceiver`."""

    def __init__(self) -> None:
        self.addresses: list[Address] = []
        self.done = asyncio.Event()

    def resolutionBegan(self, resolution: Any) -> None:
        self.addresses.clear()

    def addressResolved(self, address: Any) -> None:
        self.addresses.append(ip_address(address.host))

    def resolutionComplete(self) -> None:
        self.done.set()
