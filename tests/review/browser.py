"""Uses the review of games.pgn in Chromium, as on a desktop and a phone: browser.py REVIEW.html"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

DEVICES = {
    "desktop": {"viewport": {"width": 1280, "height": 800}},
    "phone": {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True},
}


def expect_move(page: Page, text: str) -> None:
    expect(page.locator("#detail h2")).to_contain_text(text)


def expect_piece(page: Page, kind: str, column: int, row: int) -> None:
    """Columns and rows count from the top left of the screen."""
    piece = page.locator(f'#board use[x="{column * 100}"][y="{row * 100}"]')
    expect(piece).to_have_attribute("href", f"#piece-{kind}")


def check_text_stays_text(page: Page) -> None:
    expect(page.locator("h1")).to_contain_text("Žiga <img src=x onerror=")
    expect(page.locator("#occasion")).to_contain_text("</script><script>")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#detail .comment")).to_have_text("<b>Best by test</b>")
    assert page.title() != "hacked" and page.locator("img").count() == 0


def check_keys(page: Page) -> None:
    for key, move in [
        ("End", "4.Qxf7#"),
        ("ArrowLeft", "3...Nf6??"),
        ("Home", "Start"),
        ("ArrowRight", "1.e4"),
    ]:
        page.keyboard.press(key)
        expect_move(page, move)
    expect_piece(page, "p", 4, 4)
    page.keyboard.press("f")
    expect_piece(page, "p", 3, 3)
    page.keyboard.press("f")


def check_pointer(page: Page, touch: bool) -> None:
    def press(selector: str, across: float = 0.5) -> None:
        target = page.locator(selector).last
        box = target.bounding_box()
        (target.tap if touch else target.click)(position={"x": box["width"] * across, "y": box["height"] / 2})

    for selector, across, move in [
        ("#graph", 3 / 7, "2.Bc4"),
        ("#board", 0.8, "2...Nc6"),
        ("#previous", 0.5, "2.Bc4"),
        ('#moves [data-ply="2"]', 0.5, "1...e5"),
    ]:
        press(selector, across)
        expect_move(page, move)
    press("#detail button:text('c5')")
    expect_piece(page, "p", 2, 3)
    press("#next")
    expect_piece(page, "n", 5, 5)

    press("#turning-points button")
    expect(page.locator("#detail")).to_contain_text("Allows mate in 1")
    expect(page.locator("#board")).to_be_in_viewport()
    expect(page.locator("#board .arrow.better")).to_have_count(1)
    from_h5_to_f7 = "translate(750 350) rotate(-135)"
    expect(page.locator("#board .arrow.best")).to_have_attribute("transform", from_h5_to_f7)


def check_every_game_fits(page: Page, width: int) -> None:
    for index, name in enumerate(["Žiga", "Careless", "Hasty", "Passing", "Absent"]):
        page.select_option("#games", index=index)
        expect(page.locator("h1")).to_contain_text(name)
        page.keyboard.press("ArrowDown")
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def main() -> None:
    address = Path(sys.argv[1]).resolve().as_uri()
    chromium = shutil.which("chromium")
    assert chromium, "chromium is not on the PATH"
    errors, requests = [], set()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=["--disable-gpu", "--disable-quic"]
        )
        for name, device in DEVICES.items():
            page = browser.new_page(offline=True, **device)
            page.on("pageerror", lambda error: errors.append(error))
            page.on("console", lambda message: errors.append(message.text))
            page.on("request", lambda request: requests.add(request.url))
            page.goto(address)
            check_text_stays_text(page)
            check_keys(page)
            check_pointer(page, touch=name == "phone")
            check_every_game_fits(page, device["viewport"]["width"])
    assert not errors, errors
    assert requests == {address}, requests


if __name__ == "__main__":
    main()
