"""The main pages in Debian's Firefox, through Selenium: Playwright sends it commands that it does not know."""

import shutil

import pytest

from tests.support.paths import VECTORS
from tests.support.processes import wait_for
from tests.support.programs import FIREFOX, from_conda
from tests.support.servers import origin_of, token_of
from tests.support.stored_results import ENCRYPT

webdriver = pytest.importorskip("selenium.webdriver")

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("idle")]

TEXTS = "return [...document.querySelectorAll(arguments[0])].map((found) => found.textContent).join(' ')"


@pytest.fixture
def firefox():
    """It fails the test on a script error."""
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which(FIREFOX) or pytest.skip(f"{FIREFOX} is not installed")
    options.add_argument("--headless")
    options.enable_bidi = True
    driver = from_conda("geckodriver") or pytest.skip("geckodriver cannot be had from conda-forge")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        browser.implicitly_wait(30)
        faults = []
        browser.script.add_javascript_error_handler(faults.append)
        yield browser
    assert [fault.text for fault in faults] == []


def test_the_main_pages(firefox, idle):
    def find(selector):
        return firefox.find_element("css selector", selector)

    def shows(selector, text):
        wait_for(lambda: text in firefox.execute_script(TEXTS, selector), 30)
        wait_for(lambda: "Loading…" not in firefox.execute_script(TEXTS, "main"), 30)
        assert firefox.execute_script(TEXTS, "[role=alert]") == ""

    firefox.get(origin_of(idle))
    find("[type=password]").send_keys(token_of(idle), webdriver.Keys.ENTER)
    shows("main", "Rainbow")

    points = idle.get("/results", params=ENCRYPT | {"shipped": "only", "device": "ecp5-85f"}).json()["points"]
    for path, title in {
        "/explore?scheme=pmi-plus&operation=encrypt&set=n84": "Explore",
        f"/jobs/{points[0]['id']}": "pmi-plus encrypt",
        f"/compare?jobs={','.join(point['id'] for point in points)}": "Compare",
    }.items():
        firefox.get(origin_of(idle) + path)
        assert find("figure svg").is_displayed()
        shows("h1", title)

    firefox.get(f"{origin_of(idle)}/new?scheme=pmi-plus")
    find("[accept*='.rsp']").send_keys(str(VECTORS / "pmi-plus.encrypt.n20.json"))
    shows("form", "The vector file is for this set.")
    find("button.primary:enabled").click()
    shows("[role=status]", "queued")
    spec = idle.post(f"/jobs/{firefox.current_url.rpartition('/')[2]}/cancel").json()["spec"]
    assert (spec["set"], bool(spec["vectors"])) == ("n20", True)
    shows("[role=status]", "cancelled")

    for name in ("Jobs", "Sweeps", "Trends", "Papers", "Workers"):
        find(f"nav [href='/{name.lower()}']").click()
        shows("h1", name)
