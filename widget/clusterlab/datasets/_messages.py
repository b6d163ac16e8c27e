"""Made-up messages to a help desk."""

from typing import Any

from clusterlab._methods.inputs import check_integer
from clusterlab.datasets._dataset import generator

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


def messages(n_rows: int = 600, *, random_state: int = 0) -> Any:
    """Messages to a shop's help desk, each with the topic that it was written on."""
    import pandas as pd

    rng, n_rows = generator(random_state), check_integer(n_rows, "n_rows")

    def write(topic: str) -> str:
        problem, request = rng.choice(PROBLEMS[topic]), rng.choice(REQUESTS[topic])
        return f"{rng.choice(OPENINGS)} {problem}. {request} {rng.choice(CLOSINGS)}".strip()

    topics = rng.choice(list(PROBLEMS), n_rows)
    return pd.DataFrame({"text": [write(topic) for topic in topics], "topic": topics})
