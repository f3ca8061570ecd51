"""Symbols, and a line on each term."""

SYMBOLS = {
    "alpha": "α",
    "beta": "β",
    "gamma": "γ",
    "xi": "ξ",
    "rho": "ρ",
    "delta_in": "δ_in",
    "delta_out": "δ_out",
}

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

TERMS = {
    "Message": "One edge, from a sender to a recipient. An account is one node.",
    "Degree": "How many messages an account has received (in-degree) or sent (out-degree).",
    "Preferential attachment": "New messages go mostly to accounts that already have many.",
    "Run": "Messages in a row from one account, with no one else's between them.",
    "Broadcaster": "An account with a run at least as long as the threshold.",
    "Fan-out": "How many different recipients an account reaches in a short time.",
    "Reduced network": "The network without the messages that broadcasters sent.",
    "Window": "A stretch of consecutive messages, fitted on its own.",
    "Spike": "Windows in which δ_in is at least ten times its usual value.",
    "Change point": "The message after which δ is lastingly different, by more than bursts explain.",
    "Interval": "The range that holds the true value 19 times in 20, allowing for bursts of activity.",
    "Envelope": "The band that a network from the fitted model stays inside, at every degree at once.",
    "p-value": "The share of networks from the model that look at least as odd as this one.",
    "Misfit": "How far the tail is from the model's on average, from degree 1 up: 0.3 is a factor of two.",
    "Limit law": "The degrees that the model tends to as the network grows without end.",
    "MLE": "Maximum-likelihood estimate: the values that make the observed history most likely.",
    "Snapshot": "The final degrees alone, without the order of the messages.",
    "Tail exponent": "How fast high degrees get rare: the share of degree k falls like k to minus this power.",
}
