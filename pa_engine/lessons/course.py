"""The five lessons: for each, its idea, its question and its formula."""

import math
from dataclasses import dataclass

from pa_engine.lessons import dials
from pa_engine.lessons.dials import Dial


@dataclass(frozen=True)
class Prediction:
    """A question to answer before moving anything.

    Attributes:
        right: The place of the right one among `answers`.
        task: How to find out.
        goals: Where the task takes some dials, as the least and the most. The feedback waits until all are there.
    """

    question: str
    answers: tuple[str, ...]
    right: int
    task: str
    goals: tuple[tuple[Dial, float, float], ...]
    reason: str

    def feedback(self, answer: int) -> str:
        """Whether that answer was right, and why."""
        right = self.answers[self.right]
        opening = "You called it." if answer == self.right else f"Not quite: {right[0].lower()}{right[1:]}."
        return f"{opening} {self.reason}"


@dataclass(frozen=True)
class Lesson:
    """One lesson. `formula` is Markdown with LaTeX; the other texts are plain."""

    name: str
    tab: str
    title: str
    idea: str
    dials: tuple[Dial, ...]
    prediction: Prediction
    formula: str

    @property
    def bet(self) -> Dial:
        """The answer that the learner committed to, if any."""
        return Dial(f"l_{self.name}_bet", self.prediction.question, range(len(self.prediction.answers)), None)


GROW = Lesson(
    "grow",
    "Grow",
    "Grow a network",
    "Each message goes to the winner of a raffle. An account holds one ticket for every message that it has "
    "received, plus δ tickets as a head start. Senders are drawn in the same way, and newcomers keep arriving.",
    (dials.GROW_DELTA, dials.GROW_SEED),
    Prediction(
        "Take the head start away. What becomes of a newcomer who joins by writing to someone?",
        ("It catches up in time", "It gets a few messages", "It never gets a message"),
        2,
        "Slide the head start to 0, press Play, and watch the hollow dots.",
        ((dials.GROW_DELTA, 0, 0),),
        "With δ = 0, no messages means no tickets, for ever. At the other end, δ = ∞, all accounts are equally "
        "likely, and the early ones lead only by having been in more raffles.",
    ),
    r"""
Each step is one of three scenarios. Here a newcomer writes with probability $\alpha = 0.3$, two known accounts are
drawn with $\beta = 0.5$, and a newcomer is written to with $\gamma = 0.2$. After $e$ messages among $N$ accounts, one
that has received $d$ is drawn as the recipient with probability

$$
\frac{d + \delta_\text{in}}{e + \delta_\text{in} N}.
$$

A sender is drawn by the messages that it has sent, with its own head start, here $\delta_\text{out} = 1$.

The rule describes where messages go, and not why. Accounts that each had a fixed, random appeal from the day they
joined could leave exactly the same history.
""",
)

LAW = Lesson(
    "law",
    "Power law",
    "From a rule to a power law",
    "Every raffle is luck, but the totals are not. The share of accounts with k messages settles on a curve that "
    "five numbers fix in advance. On log–log axes its tail is a straight line: a power law.",
    (*dials.SHARES, dials.DELTA_IN, dials.DELTA_OUT),
    Prediction(
        "Give every recipient a bigger head start. What happens to the most popular account?",
        ("It gets more messages", "It gets about as many", "It gets fewer messages"),
        2,
        "Slide the recipients’ head start up to 10, and watch the right end of the blue dots.",
        ((dials.DELTA_IN, 10, math.inf),),
        "Free tickets for all dilute the tickets that were won, so the tail falls more steeply and its exponent "
        "rises. At δ = ∞ the line bends into a curve, and the power law is gone.",
    ),
    r"""
As the network grows, the share of accounts that have received $k$ messages tends to a limit $p_k$. For large $k$ it
falls like $k^{-a}$, with the exponent

$$
a = 1 + \frac{1 + \delta_\text{in}(\alpha + \gamma)}{\alpha + \beta}.
$$

For messages sent, swap $\alpha$ with $\gamma$ and use $\delta_\text{out}$. Far out in the tail, doubling $k$ divides
the share by $2^a$.
""",
)

FIND = Lesson(
    "find",
    "Find δ",
    "Find δ",
    "This network grew with a hidden head start δ. Each guess gives its history a probability: the likelihood. "
    "The guess that makes it highest is the maximum-likelihood estimate, or MLE. Climb to it.",
    (dials.GUESS, dials.EDGES, dials.FIND_SEED, dials.ANSWER),
    Prediction(
        "Watch four times as many messages. What happens to the estimate’s typical error?",
        ("It stays the same", "It halves", "It falls to a quarter"),
        1,
        "Slide your guess to the top of the curve and show the answer. Then go from 1,000 messages to 4,000.",
        ((dials.ANSWER, True, True), (dials.EDGES, 4_000, math.inf)),
        "The error shrinks like 1/√n, as a sample mean’s does. The snapshot estimate sees only the final counts, "
        "not their order, and needs about 2.5 times the messages to do as well.",
    ),
    r"""
Take each message whose recipient was drawn. Just before it there were $e$ messages among $N$ accounts, and the
recipient had $d$. The log-likelihood adds up the logs of the chances:

$$
\ell(\delta) = \sum \log \frac{d + \delta}{e + \delta N}.
$$

The MLE is its peak. The values of $\delta$ within 1.92 of the peak make a 95% interval, if the model is true. The
snapshot estimate instead looks for the $\delta$ that reproduces the final counts.
""",
)

SPOT = Lesson(
    "spot",
    "Broadcast",
    "Spot the broadcast",
    "A bot that writes to everyone pays no heed to the raffle, and it distorts the estimate of δ. It gives itself "
    "away by its run: many messages in a row, with no one else’s between them.",
    (dials.BROADCAST, dials.RUN),
    Prediction(
        "A bot writes to 2,000 accounts, popular or not. What does the estimate of δ do meanwhile?",
        ("It drops toward 0", "It hardly moves", "It shoots up"),
        2,
        "Plant a broadcast of 2,000 messages.",
        ((dials.BROADCAST, 2_000, math.inf),),
        "Choices that ignore popularity look like a huge head start. Now tune the threshold: too high and the bot "
        "slips through, too low and busy people are thrown out with it.",
    ),
    r"""
The share of choices that ignore popularity is

$$
\frac{\delta N}{e + \delta N},
$$

after $e$ messages among $N$ accounts. In a broadcast that share is 1, which takes $\delta \to \infty$.

An ordinary account that sends a share $p$ of $n$ messages makes about $n(1-p)\,p^r$ runs of $r$ or more by luck. A
good threshold is an $r$ that makes this tiny, and is still below the length of the broadcast.
""",
)

MYSTERY = Lesson(
    "mystery",
    "Mystery",
    "A mystery network",
    "Everyone in the class gets their own network, grown from the same hidden numbers. At some step the recipients’ "
    "head start δ_in changed, and one account broadcast. Find both, then see how the class’s intervals fare.",
    (dials.ROLE,),
    Prediction(
        "Forty students each work out a 95% interval, with no mistake. How many will miss the truth?",
        ("None", "About 2", "About 10"),
        1,
        "Solve your network. The teacher’s code will settle it.",
        (),
        "One interval in twenty misses, by luck alone, and its owner cannot tell. The 95% belongs to the method, "
        "not to any one interval.",
    ),
    r"""
The networks are independent, so the number of misses $M$ among $n$ correct 95% intervals is binomial:

$$
P(M = m) = \binom{n}{m}\, 0.05^m\, 0.95^{n-m}.
$$

A class of 40 expects 2 misses, and has none 13% of the time. The slip’s interval takes the model to be true, as it is
here. The analysis pages give a wider one, which also allows for the bursts of activity in real logs.
""",
)

LESSONS = {lesson.name: lesson for lesson in (GROW, LAW, FIND, SPOT, MYSTERY)}
LESSON = Dial("l_lesson", "Lesson", tuple(LESSONS), GROW.name)
