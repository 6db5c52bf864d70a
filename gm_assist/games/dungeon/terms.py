"""The game's own terms, which spell asks, answers and overrides. Unlike wording, they are fixed."""

CONDITIONS = ("正常", "恐慌", "狂気", "暴走")
CHECKS = {"search": "情報収集", "trap": "罠の回避", "chance": "探索", "death_trap": "デストラップの回避"}
KINDS = {
    "good": "グッドイベント",
    "bad": "バッドイベント",
    "npc": "NPC",
    "item": "アイテム",
    "battle": "モンスター",
}
NEXT = {"next_roll": "次のイベント表の出目", "next_check": "次の判定", "next_battle": "次の戦闘の勝率"}
ENDINGS = {"cleared": "クリア", "defeated": "全滅", "out_of_time": "時間切れ"}
WINDOWS = ("セットアップ", "メイン", "クリンナップ")


def percent(chance: float) -> int:
    """Only a certainty is shown as 0 or 100."""
    shown = int(chance + 0.5)
    return shown if chance in (0, 100) else max(1, min(99, shown))
