"""Which addresses a workflow may reach. Pure rules: nothing here opens a socket or looks up a name."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_network

Address = IPv4Address | IPv6Address

_NAT64 = IPv6Network("64:ff9b::/96")
_GLOBAL_UNICAST = IPv6Network("2000::/3")
# Not public, whatever the running Python's tables say. The last is Azure's host agent.
_SPECIAL = [ip_network(text) for text in ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "168.63.129.16/32")]
_WITH_PORT = re.compile(r"\[(?P<v6>.+)\](?::(?P<v6_port>\d+))?|(?P<host>[^:]+):(?P<port>\d+)")
_HOST = re.compile(r"(\*\.)?([\w-]+\.)*[\w-]*[^\W\d][\w-]*")


def destination(address: Address) -> Address:
    """The IPv4 address that an IPv6 one stands for, if it does."""
    if isinstance(address, IPv6Address):
        if address in _NAT64:
            return IPv4Address(int(address) & 0xFFFFFFFF)
        return address.ipv4_mapped or address.sixtofour or address
    return address


def is_public(address: Address) -> bool:
    address = destination(address)
    if address.version == 6 and address not in _GLOBAL_UNICAST:
        return False
    return address.is_global and not address.is_multicast and not any(address in network for network in _SPECIAL)


def normal_host(host: str) -> str:
    host = host.lower().rstrip(".")
    return host if host.isascii() else host.encode("idna").decode()


@dataclass(frozen=True)
class Allowed:
    """One entry of `XGEN_EGRESS_ALLOW`."""

    target: str | IPv4Network | IPv6Network
    port: int | None

    @classmethod
    def parse(cls, entry: str) -> "Allowed":
        """Read `erp.corp`, `*.corp`, `10.0.0.5` or `10.0.0.0/8`, with an optional port: `erp.corp:443`, `[::1]:80`."""
        target, port = entry, None
        if match := _WITH_PORT.fullmatch(entry):
            target, port = match["v6"] or match["host"], match["v6_port"] or match["port"]
        if port and not 0 < int(port) < 65536:
            raise ValueError(f"{entry!r} has no valid port")
        name = normal_host(target)
        return cls(name if _HOST.fullmatch(name) else ip_network(target, strict=False), int(port) if port else None)

    def covers(self, host: str, address: Address, port: int) -> bool:
        if isinstance(self.target, str):
            return self.names(host, port)
        return self.port in (None, port) and destination(address) in self.target

    def names(self, host: str, port: int) -> bool:
        if self.port not in (None, port) or not isinstance(self.target, str):
            return False
        host = normal_host(host)
        return host.endswith(self.target[1:]) if self.target.startswith("*.") else host == self.target


def may_reach(host: str, address: Address, port: int, allowlist: Iterable[Allowed]) -> bool:
    """Whether a workflow may connect to `address`, which `host` resolved to."""
    return is_public(address) or any(entry.covers(host, address, port) for entry in allowlist)
