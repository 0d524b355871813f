import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, tmp_path):
    trouble = []

    def open_(result, **options):
        result.save(path := tmp_path / "page.html")
        page = browser.new_page(reduced_motion="reduce", **options)
        page.on("pageerror", trouble.append)
        page.on("dialog", trouble.append)
        page.on(
            "request", lambda request: request.url.startswith("file:") or trouble.append(request)
        )
        page.goto(path.as_uri())
        return page

    yield open_
    for context in browser.contexts:
        context.close()
    assert not trouble
