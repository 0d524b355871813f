"""What the page says, in English and in Japanese. A script fills each {} in turn."""

from saitan.models.puzzle import ABOUT_CAPTION
from saitan.output import words
from saitan.proving.result import Result

PHRASES = {
    "start": ("Start", "初形"),
    "goal": ("Goal", "ゴール"),
    "a goal": ("Goal, for example", "ゴールの一例"),
    "to beat": ("Moves to beat", "目標の手数"),
    "cost to beat": ("Cost to beat", "目標のコスト"),
    "about": (ABOUT_CAPTION, "作者による説明（検証の対象外）："),
    "undo": ("Undo", "一手戻す"),
    "restart": ("Restart", "最初から"),
    "hint": ("Hint", "ヒント"),
    "copy": ("Copy", "コピー"),
    "copied": (
        "Copied. “saitan verify” reads it.",
        "コピーしました。saitan verify で検証できます。",
    ),
    "selected": (
        "Your moves are selected, ready to copy.",
        "手順を選択しました。コピーしてください。",
    ),
    "legal": ("Legal moves", "可能な手"),
    "yours": ("Your moves", "あなたの手順"),
    "reveal": ("Show the solution", "答えを見る"),
    "hide": ("Hide the solution", "答えを隠す"),
    "solution": ("The solution", "答え"),
    "cut": (
        "The plan is too long to show whole: here are {} of its moves.",
        "手順が長いため、最初の {} 手だけを表示します。",
    ),
    "only a replay": (
        "This puzzle cannot be played on a page. Its solution can be replayed.",
        "この問題はページ上では遊べません。答えの再生はできます。",
    ),
    "proof": ("The proof", "証明の詳細（英語）"),
    "first": ("First position", "最初の局面"),
    "back": ("Previous move", "前の手"),
    "play": ("Play or pause", "再生・一時停止"),
    "next": ("Next move", "次の手"),
    "last": ("Last position", "最後の局面"),
    "move": ("Move", "手数"),
    "position": ("The position", "局面"),
    "keys": (
        "Made by Saitan. Keys: Tab and Enter or the arrows move, Z undoes, R restarts, H hints. "
        "In the solution, ← → step, space plays, Home and End jump.",
        "Saitan で作成。Tab と Enter または矢印キーで着手、Z で一手戻す、R で最初から、H でヒント。"
        "答えの再生は ← →、スペース、Home、End。",
    ),
    "one move": ("1 move", "1 手"),
    "moves": ("{} moves", "{} 手"),
    "cost": ("a cost of {}", "コスト {}"),
    "pick a piece": (
        "Choose a piece, then where it goes.",
        "動かすものと、その行き先を選んでください。",
    ),
    "pick a move": ("Choose one of the legal moves.", "「可能な手」から選んでください。"),
    "stuck": ("No move leads on from here.", "可能な手がありません。"),
    "shortest": ("Solved with {}. No solution is better!", "{}で解けました。これが最善です！"),
    "longer": ("Solved with {}. It can be done with {}.", "{}で解けました。{}でも解けます。"),
    "solved": ("Solved with {}.", "{}で解けました。"),
    "thinking": ("Searching…", "探索中…"),
    "best": (
        "A best move is {}. The goal is {} away.",
        "最善手の一つは {} です（ゴールまで {}）。",
    ),
    "lost": ("The goal cannot be reached from here.", "この局面からはゴールできません。"),
    "unknown": (
        "This page does not know the best move from here.",
        "この局面の最善手は、このページでは求められません。",
    ),
}


def verdict_in_japanese(result: Result) -> str:
    """A verdict with conditions is followed by its English, so that none of them is lost."""
    if result.status == "unsolvable":
        said = "証明済み：解はありません。"
    elif result.length is None:
        said = "未確定：解は見つかっていません。"
    elif result.status != "optimal":
        said = f"未確定：{result.length} 手の解はありますが、最善かどうかは分かっていません。"
    elif result._subject.has_costs:
        said = f"証明済み：最小のコストは {result.cost}（{result.length} 手）です。"
    else:
        said = f"証明済み：最短は {result.length} 手です。"
    verdict = words.verdict(result)
    return said if verdict == words.claim(result) else f"{said}ただし条件があります：{verdict}"
