"""The full-text index of utterances: FTS5 on SQLite, a GIN index on PostgreSQL."""

from django.db import migrations

# A migration that makes SQLite rebuild annotation_utterance drops these triggers, and must make them again.
STATEMENTS = {
    "sqlite": [
        """CREATE VIRTUAL TABLE annotation_search USING fts5(
            text, content='annotation_utterance', content_rowid='id', columnsize=0,
            tokenize='unicode61 remove_diacritics 0')""",
        """CREATE TRIGGER annotation_search_add AFTER INSERT ON annotation_utterance BEGIN
            INSERT INTO annotation_search (rowid, text) VALUES (new.id, new.text); END""",
        """CREATE TRIGGER annotation_search_remove AFTER DELETE ON annotation_utterance BEGIN
            INSERT INTO annotation_search (annotation_search, rowid, text) VALUES ('delete', old.id, old.text);
            END""",
        "INSERT INTO annotation_search (annotation_search) VALUES ('rebuild')",
    ],
    "postgresql": [
        # Punctuation goes first, or paths and addresses would each be one word, unlike on SQLite.
        """CREATE FUNCTION annotation_words(text) RETURNS tsvector LANGUAGE sql IMMUTABLE PARALLEL SAFE
            RETURN to_tsvector('simple', regexp_replace($1, '[[:punct:]‘’“”–—…]', ' ', 'g'))""",
        "CREATE INDEX annotation_search ON annotation_utterance USING gin (annotation_words(text))",
    ],
}


def create(apps, editor):
    for statement in STATEMENTS[editor.connection.vendor]:
        editor.execute(statement, params=None)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0001_initial")]
    operations = [migrations.RunPython(create)]
