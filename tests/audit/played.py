"""Each thread is played once, whichever modules import its fixture."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from gm_assist.campaign.doing import actions, anchoring
from gm_assist.campaign.doing.one_offs import one_off
from gm_assist.campaign.doing.revising import revise
from gm_assist.campaign.doing.writing import write
from gm_assist.scenarios import read_scenario, with_settings
from tests.audit.threads import Record1, Record2
from tests.harness import CAVE, table_at


def once(play):
    @pytest.fixture(name=play.__name__)
    def fixture():
        return played_once()

    @cache
    def played_once():
        with TemporaryDirectory() as folder:
            return play(Path(folder))

    return fixture


def stopped(table, waits):
    """Shorter than a whole game, and with a checkpoint at its end all the same."""
    table.until(lambda seen: seen.phase == "draft" and table.status["waits"] >= waits)
    table.do(actions.pause)
    table.approve()
    return Record2.of(table)


@once
def quick(folder):
    with table_at(folder, seed=3, settings={"rules.check_rate": "55"}) as table:
        table.approve()
        table.reply("ksk", "おお", "21")
        for _ in range(2):
            table.until(waiting)
            table.reply_for(50)
        table.finish()
        return Record2.of(table)


@once
def classic(folder):
    with table_at(folder, "shitaraba", seed=3, settings={"play.pace": "classic"}) as table:
        table.approve()
        table.reply("ksk", "おお", "21")
        return stopped(table, 8)


@once
def old(folder):
    return Record1.frozen("dungeon-half", folder)


@once
def old_satasupe(folder):
    return Record1.frozen("satasupe-finished", folder)


@once
def satasupe(folder):
    with table_at(folder, scenario="satasupe") as table:
        return stopped(table, 8)


def waiting(seen):
    return seen.phase == "waiting"


@once
def busy(folder):
    """Every kind of intervention, on a board whose trips cover only the start of a key."""
    with table_at(folder, "shitaraba", seed=3) as table:
        table.approve()
        table.do(one_off, "判定", "景気づけ", "50")
        table.approve()
        table.reply("おお", "30か70")
        table.decide("70")
        table.approve()
        table.reply("21")
        table.do(actions.override, "進行度", "1", "数え間違い")
        table.approve()
        table.do(actions.undo, "やはり戻す")
        table.approve()
        table.do(anchoring.set_anchor, "↓2")
        table.approve()
        table.reply("11")
        table.do(anchoring.set_anchor, "↓1")
        table.approve()
        table.reply("12")
        table.do(actions.pause)
        table.approve()
        table.decide()
        table.do(
            revise, with_settings(read_scenario(CAVE), {"rules.check_rate": "80"}), reason="難しすぎたため"
        )
        table.until(waiting)
        table.finish()
        return Record2.of(table)


EVENING = [
    ("どちらへ？\n1. 灯台\n2. 酒場\n↓1～3で多数決", ["1", "2", "1"]),
    ("【点火】成功率65％　↓1　1～100", ["ksk", "14"]),
    ("猫の名前は？　↓1", ["タマ"]),
    ("猫の機嫌【1D100】\n\n猫の年齢は？　↓1　1～20", ["7"]),
    ("扉を破れるか　↓1のコンマ\n01-50 だめ\n51-00 開いた", ["えい"]),
]


@once
def free(folder):
    with table_at(folder, scenario="free") as table:
        table.approve()
        for text, replies in EVENING:
            write(table.campaign, text)
            table.approve()
            table.reply(*replies)
            table.approve()
        table.do(one_off, "ダイス", "威力", "2D6+1")
        table.approve()
        table.reply("40")
        table.do(actions.pause)
        table.approve()
        return Record2.of(table)
