from annotation.models import Annotator, Corpus, Label


def test_an_empty_home_page_offers_an_upload_and_the_sample(admin_client):
    page = admin_client.get("/").text
    assert "Import conversations" in page
    assert "Load the sample" in page


def test_the_sample_has_two_model_labelled_sets_that_disagree(admin_client):
    admin_client.post("/sample/")
    corpus = Corpus.objects.get(name="Sample")
    assert [annotator.is_model for annotator in Annotator.objects.all()] == [True, True]
    assert Label.objects.count() == 2 * corpus.mention_count
    assert 10 < corpus.mentions.filter(gold="").count() < corpus.mention_count / 4


def test_loading_the_sample_twice_adds_nothing(admin_client):
    first, second = (admin_client.post("/api/v1/corpora/sample/").json() for _ in range(2))
    assert first == second
    assert Corpus.objects.get().conversation_count == 60


def test_each_account_sees_only_its_own_sample(client, django_user_model):
    for name in ("first", "second"):
        client.force_login(django_user_model.objects.create_user(name))
        client.post("/sample/")
    assert [corpus.name for corpus in client.get("/").context["page"]] == ["Sample for second"]
