"""Made-up data for the worked notebooks and the guide. No row describes a real person or sample."""

import numpy as np
import pandas as pd

# A kind's share of the customers, its typical figures, and its chance of leaving.
KINDS = pd.DataFrame(
    {
        "share": [0.38, 0.3, 0.22, 0.1],
        "orders": [30, 4, 14, 10],
        "basket": [38, 45, 20, 420],
        "days_idle": [8, 130, 30, 25],
        "coupons": [3, 0.4, 22, 1],
        "churn": [0.05, 0.5, 0.25, 0.08],
    },
    index=["regular", "lapsed", "bargain hunter", "business"],
)


def customers(n_rows=1200, random_state=0):
    """A year in a shop with four kinds of customer. The region is a code that has nothing to do with them."""
    rng = np.random.default_rng(random_state)
    kinds = KINDS.iloc[rng.choice(len(KINDS), n_rows, p=KINDS["share"])]

    def around(column, spread):
        return kinds[column].to_numpy() * rng.lognormal(0, spread, n_rows)

    return pd.DataFrame(
        {
            "customer_id": 10_000 + rng.choice(90_000, n_rows, replace=False),
            "region": rng.choice([1, 2, 3, 4], n_rows, p=[0.35, 0.15, 0.3, 0.2]),
            "orders": np.ceil(around("orders", 0.4)).astype(int),
            "basket": around("basket", 0.45).round(2),
            "days_idle": np.ceil(around("days_idle", 0.55)).astype(int),
            "coupons": around("coupons", 0.5).round().astype(int),
            "churned": rng.random(n_rows) < kinds["churn"].to_numpy(),
        }
    )


# A message is an opening, a problem, a request and a closing. Only the middle two tell its topic.
OPENINGS = ["", "", "Hello.", "Hi there.", "Good morning.", "Sorry to bother you.", "This is urgent."]
CLOSINGS = ["", "", "Thanks.", "Thank you for your help.", "Please reply soon.", "I wrote last week too."]
PROBLEMS = {
    "delivery": [
        "My parcel has not arrived",
        "The courier left my parcel at the wrong address",
        "The delivery is a week late",
        "Tracking says that the parcel is still at the depot",
        "The courier missed the delivery twice",
    ],
    "billing": [
        "My card was charged twice",
        "The invoice shows the wrong amount",
        "The payment with my card failed",
        "I was charged a fee that is not on the invoice",
        "The payment left my bank but the invoice is still open",
    ],
    "login": [
        "I forgot my password",
        "My account is locked",
        "The password reset link has expired",
        "The login code never arrived",
        "The app rejects my password at every login",
    ],
    "returns": [
        "The jacket is the wrong size",
        "I want to return these shoes",
        "The shoes are a size too small",
        "I sent the jacket back and have no refund yet",
        "The return label was missing from the parcel",
    ],
    "faults": [
        "The kettle stopped working after a week",
        "The lamp arrived broken",
        "The kettle leaks and the lid is broken",
        "The lamp flickers and has stopped working",
        "The switch on the lamp is faulty",
    ],
}
REQUESTS = {
    "delivery": [
        "Where is my parcel now?",
        "Can the courier try again?",
        "Can you book a new delivery?",
        "Please send me the tracking number.",
    ],
    "billing": [
        "Can you correct the invoice?",
        "Please cancel the second payment.",
        "Can I use another card?",
        "Why was I charged this amount?",
    ],
    "login": [
        "Can you reset my password?",
        "Please unlock my account.",
        "Can you send a new login link?",
        "How do I get back into my account?",
    ],
    "returns": [
        "Can I exchange for another size?",
        "When will I get my refund?",
        "Please send me a return label.",
        "How do I return this for a refund?",
    ],
    "faults": [
        "Does the warranty cover a repair?",
        "Can you repair or replace it?",
        "Please replace it under warranty.",
        "Where do I send a faulty item for repair?",
    ],
}


def messages(n_rows=600, random_state=0):
    """Messages to a shop's help desk, each with the topic that it was written on."""
    rng = np.random.default_rng(random_state)

    def write(topic):
        problem, request = rng.choice(PROBLEMS[topic]), rng.choice(REQUESTS[topic])
        return f"{rng.choice(OPENINGS)} {problem}. {request} {rng.choice(CLOSINGS)}".strip()

    topics = rng.choice(list(PROBLEMS), n_rows)
    return pd.DataFrame({"text": [write(topic) for topic in topics], "topic": topics})


def expression(random_state=0):
    """Log expression of 2,000 genes (rows) in 48 samples (columns), and each sample's tissue.

    Each tissue raises 40 genes of its own. Each sample also has an overall level, as it would if more or
    less of it had been loaded, which says nothing of its tissue.
    """
    rng = np.random.default_rng(random_state)
    names = np.array(["brain", "kidney", "liver", "lung"])
    tissues = rng.permutation(np.repeat(np.arange(len(names)), 12))
    values = rng.normal(8, 1, (2000, 1)) + rng.normal(0, 0.5, (2000, len(tissues)))
    for tissue, genes in enumerate(rng.choice(2000, (len(names), 40), replace=False)):
        values[np.ix_(genes, tissues == tissue)] += rng.uniform(1.5, 3.5, (len(genes), 1))
    values += rng.normal(0, 0.7, len(tissues))
    samples = [f"S{number:02}" for number in range(1, len(tissues) + 1)]
    matrix = pd.DataFrame(values.round(2), [f"G{number:04}" for number in range(1, 2001)], samples)
    return matrix, pd.Series(names[tissues], samples, name="tissue")
