"""A line on each term."""

from pa_engine.analysis.stories import SPIKE_FACTOR

TERMS = {
    "Message": "One edge, from a sender to a recipient. An account is one node.",
    "Degree": "How many messages an account has received (in-degree) or sent (out-degree).",
    "Preferential attachment": "New messages go mostly to accounts that already have many.",
    "Run": "Messages in a row from one account, with no one else's between them.",
    "Broadcaster": "An account with a run at least as long as the threshold.",
    "Fan-out": "How many different recipients an account reaches in a short time.",
    "Reduced network": "The network without the messages that broadcasters sent.",
    "Window": "A stretch of consecutive messages, fitted on its own.",
    "Spike": f"Windows in which δ_in is at least {SPIKE_FACTOR} times its usual value.",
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
