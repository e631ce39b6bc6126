"""Upgrades and restores lose nothing. These use SQLite in real processes, whatever the suite runs on."""

import json
import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest

from tests.installation import Installation


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("original") / "home")
    installation.json("sample")
    installation.backup = installation.json("backup", installation.home.parent)["path"]
    return installation


@pytest.fixture
def copy(original, tmp_path):
    return Installation(shutil.copytree(original.home, tmp_path / "home"))


def sql(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement).fetchall()


def test_an_upgrade_copies_the_database_first(copy):
    assert copy.run("migrate", "sessions", "zero").returncode == 0
    assert "Upgrading" in copy.run("jobs").stderr
    (kept,) = copy.home.glob("backups/*")
    sessions = "SELECT name FROM sqlite_master WHERE name = 'django_session'"
    assert sql(kept, "SELECT name FROM annotation_corpus") == [("Sample",)]
    assert not sql(kept, sessions)
    assert sql(copy.home / "deixis.sqlite3", sessions)


def test_an_older_program_refuses_a_newer_store(copy):
    later = "INSERT INTO django_migrations (app, name, applied) VALUES ('worker', '9999_later', '2099-01-01')"
    sql(copy.home / "deixis.sqlite3", later)
    for command in ("serve", "migrate"):
        refused = copy.run(command)
        assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
        assert "newer version of Deixis" in refused.stderr


def test_neither_command_overwrites_anything(original):
    assert "already holds data" in original.run("restore", original.backup).stderr
    assert "exists already" in original.run("backup", original.backup).stderr


def test_a_bad_backup_is_refused_and_a_good_one_then_restores(original, tmp_path):
    empty = Installation(tmp_path / "home")
    damaged = bytearray(shutil.copy(original.backup, tmp_path / "damaged.zip").read_bytes())
    damaged[len(damaged) // 2] ^= 1
    (tmp_path / "damaged.zip").write_bytes(damaged)
    with zipfile.ZipFile(tmp_path / "newer.zip", "w") as newer:
        newer.writestr("backup.json", json.dumps({"version": 99}))
        newer.writestr("database.sqlite3", "")
    assert "is damaged" in empty.run("restore", tmp_path / "damaged.zip").stderr
    assert "newer version" in empty.run("restore", tmp_path / "newer.zip").stderr
    assert empty.json("restore", original.backup)["corpora"] == 1
    assert empty.run("export", "Sample").stdout == original.run("export", "Sample").stdout != ""
