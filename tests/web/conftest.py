"""One server and one real Chromium for all the tests of the page."""

import shutil
import socket
import threading

import pytest

PATIENCE_MILLISECONDS = 45_000


@pytest.fixture(scope="package")
def server():
    uvicorn = pytest.importorskip("uvicorn", reason="needs the extra `web`")
    from tieout.web.app import create_app
    from tieout.web.guard import new_token

    app = create_app(None, new_token())
    running = uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none", lifespan="off"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=running.run, args=[[listener]])
        thread.start()
        yield app, f"http://127.0.0.1:{listener.getsockname()[1]}/{app.state.token}/"
        running.should_exit = True
        thread.join()


@pytest.fixture(scope="package")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs the extra `dev`")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on the PATH")
    playwright.expect.set_options(timeout=PATIENCE_MILLISECONDS)
    with playwright.sync_playwright() as driver:
        tab = driver.chromium.launch(executable_path=chromium).new_page()
        tab.set_default_timeout(PATIENCE_MILLISECONDS)
        yield tab


@pytest.fixture
def user(server, browser):
    """At an empty desk. Afterwards: no script failed, and nothing was asked of another address."""
    from tieout.web.desk import Desk

    from .page_user import User

    app, address = server
    app.state.desk = Desk()
    failures, requests = [], []
    listeners = {
        "pageerror": lambda error: failures.append(error),
        "request": lambda request: requests.append(request.url),
    }
    for event, listener in listeners.items():
        browser.on(event, listener)
    browser.set_viewport_size({"width": 1280, "height": 800})
    yield User(browser, address, app.state.desk)
    browser.unroute_all(behavior="ignoreErrors")
    browser.goto("about:blank")
    for event, listener in listeners.items():
        browser.remove_listener(event, listener)
    assert failures == []
    assert all(url.startswith((address, "blob:")) for url in requests)
