"""The parameters' symbols and meanings. The command line's help uses this, so it imports nothing heavy."""

from pa_engine.analysis.vocabulary import MESSAGES, Vocabulary

SYMBOLS = {"alpha": "α", "beta": "β", "gamma": "γ", "xi": "ξ", "rho": "ρ"}
SYMBOLS |= {"delta_in": "δ_in", "delta_out": "δ_out", "delta": "δ"}

STATUS_REASONS = {
    "zero": "δ is best at 0: choices follow the degrees entirely",
    "floor": "δ is best at its floor: choices follow the degrees as steeply as the model allows",
    "unbounded": "no finite δ: choices show no lean toward high degrees",
    "no-data": "no step that bears on it",
    "no-solution": "the model cannot make these degrees",
}

NO_CAUSE = "δ shows an association, not a cause: {nodes} that were appealing from the start would leave this trace too."


def capital(text: str) -> str:
    """The text with its first letter in upper case, and the rest, which may be a user's, as it is."""
    return text[:1].upper() + text[1:]


def meanings(words: Vocabulary) -> dict[str, str]:
    """What each parameter means, by its name."""
    offsets = {
        "delta" if side == "all" else f"delta_{side}": (
            f"Head start of each {said.node if side == 'all' else said.role}, in {words.edge.many}"
        )
        for side, said in words.sides.items()
    }
    joins, known, new = words.joins, f"known {words.node}", "newcomer"
    pairs = {"alpha": (new, known), "beta": (known, known), "gamma": (known, new), "xi": (new, new)}
    if words.kind == "two-mode":
        pairs = {
            name: (f"{'new' if first == new else 'known'} {words['out'].node}",
                   f"{'new' if second == new else 'known'} {words['in'].node}")
            for name, (first, second) in pairs.items()
        }  # fmt: skip
    shares = {
        name: f"A {first} {joins} {'another' if first == second == new else 'a'} {second}"
        for name, (first, second) in pairs.items()
    }
    return shares | {"rho": f"A newcomer {joins} itself"} | offsets


def what_delta_is(words: Vocabulary) -> str:
    """δ, in one sentence."""
    node, edges = words.chosen.node, words.edge.many
    aged = ", times the appeal of its age" if words.kind == "citation" else ""
    return (
        f"In the linear model of preferential attachment, {node.a} is chosen in proportion to its {edges} so far plus "
        f"a head start, δ{aged}. The smaller δ is, the more popularity counts."
    )


def no_cause(words: Vocabulary) -> str:
    """What no fit can show."""
    return NO_CAUSE.format(nodes=words.chosen.node.many)


MEANINGS = meanings(MESSAGES)
"""In the words of the lessons."""
