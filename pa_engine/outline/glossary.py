"""The parameters' symbols and meanings. The command line's help uses this, so it imports nothing heavy."""

SYMBOLS = {"alpha": "α", "beta": "β", "gamma": "γ", "xi": "ξ", "rho": "ρ", "delta_in": "δ_in", "delta_out": "δ_out"}

MEANINGS = {
    "alpha": "A newcomer writes to a known account",
    "beta": "A known account writes to a known account",
    "gamma": "A known account writes to a newcomer",
    "xi": "A newcomer writes to another newcomer",
    "rho": "A newcomer writes to itself",
    "delta_in": "Head start of each recipient, in messages",
    "delta_out": "Head start of each sender, in messages",
}

STATUS_REASONS = {
    "zero": "δ is best at 0: choices follow the degrees entirely",
    "unbounded": "no finite δ: choices show no lean toward high degrees",
    "no-data": "no step that bears on it",
    "no-solution": "the model cannot make these degrees",
}

DELTA = (
    "An account is chosen in proportion to its messages so far plus δ. A small δ means that messages go to "
    "those who already have many. A large δ means that everyone is about as likely. This is an association, "
    "not a cause: accounts that were appealing from the start would leave the same trace."
)
