"""NIST's files, as the form takes them."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browsers import run
from tests.support.nist_files import SKIPPED

pytestmark = pytest.mark.xdist_group("idle")


@pytest.mark.slow
def test_the_form_takes_both_halves_or_their_folder(page, idle, acvp_folder):
    page.goto("/new?scheme=ecc")
    field = page.get_by_label("Vector file")
    field.set_input_files(acvp_folder / "prompt.json.gz")
    expect(page.get_by_label("Set", exact=True)).to_have_value("p256")
    page.get_by_role("button", name="Run").click()
    expect(field).to_have_accessible_description(re.compile("needs expectedResults.json"))

    field.set_input_files([acvp_folder / "expectedResults.json", acvp_folder / "prompt.json.gz"])
    expect(field).to_have_accessible_description(re.compile("json with prompt.json.gz is used"))
    first = run(page, idle)
    assert first["skipped"] == SKIPPED
    page.get_by_role("link", name="Run again with changes").click()
    assert run(page, idle) == first

    page.goto("/new?scheme=ecc")
    page.get_by_label("ACVP directory").set_input_files(acvp_folder)
    expect(field).to_have_accessible_description("ECDSA-KeyGen is used in place of the model.")
    assert run(page, idle) == first
