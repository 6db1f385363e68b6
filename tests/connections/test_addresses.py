"""The guard's rules as pure functions. Nothing here is connected to."""

from ipaddress import IPv4Address, IPv6Address, ip_address

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.connections.addresses import Allowed, is_public, may_reach

NOT_PUBLIC = """127.0.0.1 127.255.255.254 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.169.254
100.64.0.1 100.100.100.200 192.0.0.192 168.63.129.16 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 fe80::1
fe80::1%1 fc00::1 fd00:ec2::254 fec0::1 ff02::1 ::ffff:127.0.0.1 ::127.0.0.1 ::ffff:0:10.0.0.1 64:ff9b::10.0.0.1
64:ff9b:1::1 2002:7f00:1:: 2001::1 2001:db8::1"""


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_local_private_and_special_addresses_are_not_public(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize("address", ["8.8.8.8", "172.32.0.1", "211.1.2.3", "2606:4700::1", "64:ff9b::8.8.8.8"])
def test_ordinary_addresses_are_public(address):
    assert is_public(ip_address(address))


@given(st.ip_addresses(v=4) | st.ip_addresses(network="10.0.0.0/8") | st.ip_addresses(network="127.0.0.0/8"))
def test_an_ipv4_address_is_judged_the_same_inside_an_ipv6_one(address: IPv4Address):
    wrapped = [f"::ffff:{address}", f"64:ff9b::{address}", (0x2002 << 112) | (int(address) << 80)]
    assert {is_public(IPv6Address(form)) for form in wrapped} == {is_public(address)}


@pytest.mark.parametrize(
    ("entry", "host", "address", "port", "reachable"),
    [
        ("10.0.0.5", "erp.corp", "10.0.0.5", 80, True),
        ("10.0.0.5", "erp.corp", "10.0.0.6", 80, False),
        ("10.0.0.5", "10.0.0.5", "10.0.0.6", 80, False),
        ("10.0.0.0/8", "x", "::ffff:10.9.9.9", 80, True),
        ("10.0.0.0/8:5432", "x", "10.9.9.9", 5432, True),
        ("10.0.0.0/8:5432", "x", "10.9.9.9", 22, False),
        ("ERP.corp", "erp.corp.", "10.0.0.5", 80, True),
        ("erp.corp", "not-erp.corp", "10.0.0.5", 80, False),
        ("erp.corp:443", "erp.corp", "10.0.0.5", 80, False),
        ("*.corp", "a.b.corp", "10.0.0.5", 80, True),
        ("*.corp", "notcorp", "10.0.0.5", 80, False),
        ("사내.한국", "사내.한국".encode("idna").decode(), "10.0.0.5", 80, True),
        ("::1", "localhost", "::1", 80, True),
        ("[::1]:8080", "localhost", "::1", 8080, True),
        ("[fd00::/8]:8080", "x", "fd00::1", 80, False),
        ("127.0.0.1", "localhost", "::1", 80, False),
    ],
)
def test_the_allowlist_opens_only_what_it_names(entry, host, address, port, reachable):
    assert may_reach(host, ip_address(address), port, [Allowed.parse(entry)]) is reachable


@pytest.mark.parametrize("entry", ["http://erp.corp", "10.0.0.300", "10.0.0.0/33", "erp.corp:0", "erp corp", "*"])
def test_a_mistyped_entry_is_refused_rather_than_ignored(entry):
    with pytest.raises(ValueError):
        Allowed.parse(entry)
