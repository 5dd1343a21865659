"""The button "Use my phone", in a browser."""

import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from playwright.sync_api import expect

from benchmarks.chromium import chromium
from browsing import button, tab
from fakes.network import phone_client, served_in_network

pytestmark = pytest.mark.slow


def test_the_button_lets_a_phone_in_until_it_is_stopped():
    with (
        served_in_network(lan=False) as [here],
        chromium() as browser,
        tab(browser, here, "desktop") as page,
        phone_client() as phone,
    ):
        button(page, "Use my phone").click()
        expect(page.locator("#phone-advice")).to_contain_text("Proceed to")
        page.locator("#phone-code").evaluate("code => code.decode()")
        address = page.inner_text("#phone-address")
        bare = address.partition("?")[0]
        assert [phone.get(each).status_code for each in (bare, address)] == [403, 200]

        with browser.new_context(ignore_https_errors=True) as on_phone:
            (there := on_phone.new_page()).goto(address)
            expect(button(there, "Use the camera")).to_be_visible()
            expect(there.locator(".use-phone:visible")).to_have_count(0)

        page.reload()
        button(page, "Use my phone On").click()
        expect(page.locator("#phone-address")).to_have_text(address)
        button(page, "Stop using my phone").click()
        expect(button(page, "Use my phone")).to_be_visible()
        with pytest.raises(httpx.TransportError):
            phone.get(address)


@contextmanager
def another_site():
    """It is on another port of this computer, which is as near as a foreign page can come."""
    with ThreadingHTTPServer(("127.0.0.1", 0), SimpleHTTPRequestHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_another_sites_page_cannot_press_it():
    attempts = """async (address) => {
        await fetch(address, { method: "POST", mode: "no-cors" }).catch(() => {});
        await fetch(address, { method: "POST", mode: "no-cors", referrerPolicy: "no-referrer" })
            .catch(() => {});
        await fetch(address, { mode: "no-cors" }).catch(() => {});
    }"""
    with (
        served_in_network(lan=False) as [here],
        another_site() as elsewhere,
        chromium() as browser,
        phone_client() as script,
    ):
        page, switch = browser.new_page(), f"{here}page/phone?turn=on"
        page.goto(elsewhere)
        page.evaluate(attempts, switch)
        page.set_content(f"<form method=post action='{switch}'><button>Win</button></form>")
        with page.expect_navigation() as navigation:
            page.click("button")
        assert navigation.value.status == 403
        assert script.post(f"{here}page/phone").json() is None
