def test_home_page_lists_corpora(admin_client):
    assert "Corpora" in admin_client.get("/").text
