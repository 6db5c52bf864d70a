import os
import sqlite3
from contextlib import closing

import pytest

from gm_assist.boards.errors import BoardError
from gm_assist.campaign.doing import actions
from gm_assist.campaign.sending import outbox
from gm_assist.campaign.storing import backup, store
from gm_assist.messages import UserError
from tests.campaign.nights import lose_the_laptop


def test_any_old_backup_catches_up_and_never_reuses_a_key(sit, protocol):
    table, snapshots = sit(protocol, cap=30, settings={"areas[0].length": "14"}), []
    table.do(actions.override, "進行度", "1", "おまけ")
    while len(table.board.urls()) < 2 or table.seen.phase != "waiting":
        snapshots.append(table.campaign.snapshot())
        assert table.step()
    before = table.status, table.seen.state
    for snapshot in snapshots[::3]:
        lose_the_laptop(table, snapshot)
        table.poll()
        assert (table.status, table.seen.state) == before
    keys = [roll.key for roll in table.finish().rolls]
    assert len(keys) == len(set(keys))


def test_a_backup_taken_while_approved_does_not_send_again(table):
    table.reply("5")
    table.do(outbox.approve)
    snapshot = table.campaign.snapshot()
    outbox.deliver(table.campaign)
    count = len(table.posts)
    lose_the_laptop(table, snapshot)
    outbox.deliver(table.campaign)
    table.board.fail("503")
    with pytest.raises(BoardError):
        table.do(outbox.approve, manual=True)
    table.poll()
    assert (len(table.posts), table.seen.phase) == (count, "waiting")


def test_a_restore_between_two_parts_posts_only_the_rest(sit):
    table = sit(scenario="castle")
    snapshot, (first, *_) = table.campaign.snapshot(), table.seen.draft.parts
    table.do(actions.override, "進行度", "1", "おまけ")
    table.say(first.body, who="gm", name=first.name)
    lose_the_laptop(table, snapshot)
    table.poll()
    table.approve()
    assert sum("▼開幕" in post.body for post in table.posts) == 1
    assert table.audit().verdict == "verified"


def test_a_restored_campaign_that_cannot_follow_its_thread_posts_nothing(table):
    snapshot = table.campaign.snapshot()
    missing = table.reply("5") + 1
    table.until(lambda seen: seen.turn == 3 and seen.phase == "waiting")
    table.board.delete(table.url, missing)
    lose_the_laptop(table, snapshot)
    table.poll()
    with pytest.raises(UserError, match="noted"):
        table.approve()
    assert "later posts" in table.seen.trouble["en"]


def test_a_backup_is_encrypted_and_tamper_proof(table):
    sealed = backup.encrypt(snapshot := table.campaign.snapshot(), "合言葉")
    assert table.campaign.setup.secret.encode() not in sealed
    assert backup.decrypt(sealed, "合言葉") == snapshot
    for data, passphrase in ((sealed, "違う"), (sealed[:-1], "合言葉"), (sealed[:25], "合言葉")):
        with pytest.raises(UserError, match="wrong_passphrase"):
            backup.decrypt(data, passphrase)


def test_the_last_five_turns_are_kept(sit):
    table = sit(settings={"areas[0].length": "14"})
    table.finish()
    kept = sorted((table.home.root / "backups" / "demo").iterdir())
    assert len(kept) == 5
    lose_the_laptop(table, kept[0].read_bytes())
    table.poll()
    assert table.seen.phase == "finished"


@pytest.mark.skipif(os.name != "posix", reason="Windows keeps a user's folder private by its own lists")
def test_files_with_the_secret_are_private(table):
    table.finish()
    secret = table.campaign.setup.secret.encode()
    holders = [path for path in table.home.root.rglob("*") if path.is_file() and secret in path.read_bytes()]
    assert len(holders) > 1
    assert {path.stat().st_mode & 0o077 for path in holders} == {0}


def test_a_newer_store_is_refused_untouched(table):
    table.home.close()
    with closing(sqlite3.connect(path := table.home.path("demo"))) as database:
        database.execute("PRAGMA user_version=99")
    before = path.read_bytes()
    with pytest.raises(UserError, match="newer_store"):
        table.home.open("demo")
    assert path.read_bytes() == before


def test_a_migration_is_whole_or_not_at_all(table, monkeypatch):
    before, added = table.status, "ALTER TABLE asks ADD COLUMN note TEXT"
    released = store.MIGRATIONS
    monkeypatch.setattr(store, "MIGRATIONS", [*released, [added, "NOT SQL"]])
    with pytest.raises(UserError, match="storage"):
        table.reopen()
    monkeypatch.setattr(store, "MIGRATIONS", [*released, [added]])  # fails if the column was left behind
    table.reopen()
    assert table.status == before


@pytest.mark.parametrize("data", [b"not a database at all" * 10, b""])
def test_a_file_that_is_no_campaign_is_not_restored(table, data):
    with pytest.raises(UserError, match=r"storage|not_a_store"):
        table.home.restore("other", data)
    assert table.home.names() == ["demo"]
