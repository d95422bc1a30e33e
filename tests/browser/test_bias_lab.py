from tests.browser.driver import button, open_page, settle, type_into
from tests.browser.hands import expect


def test_a_sweep_and_a_grid_stream_and_outlive_a_refresh(server, page, run):
    page.goto(f"{server.url}/bias?sizes=20,80,320,all")
    page.get_by_text("Early", exact=True).click()
    settle(page)
    button(page, "Measure").click()
    expect(page.get_by_text("the first two are equal")).to_be_visible()
    page.reload()
    legend = page.locator(".st-key-bias .legend").last  # for a moment, the old one is there too
    expect(legend).to_contain_text("Joint Brown (slope −")
    expect(legend).to_contain_text("Theorem 4.1")
    expect(page.locator(".st-key-shares .box")).to_have_count(run.settings.clusters)
    expect(button(page, "Stop")).to_have_count(0)
    settle(page)
    with page.expect_download() as download:
        button(page, "CSV").first.click()
    text = download.value.path().read_text("utf-8-sig")
    assert text.startswith("objective,batch_size,bias,noise,") and ",early," in text

    page.get_by_label("Tokens", exact=True).fill("2000")
    type_into(page, "Seeds", "1")
    button(page, "Train the grid").click()
    expect(page.get_by_text("At the best batch size")).to_be_visible()
    open_page(page, "Corpus")
    open_page(page, "Gradient bias")
    expect(page.locator(".st-key-accuracy-by-batch-size .scatterlayer .point")).to_have_count(9)
