"""Drives examples/stripe-issuing with signed, made-up events. Arguments: the service's URL and an admin token."""

import json
import os
import random
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import stripe
import urllib3
from realtime_statistic import ApiClient, Configuration, Control, ControlsApi, TransactionsApi

SECRET = "whsec_made_up"
Json = dict[str, Any]


@contextmanager
def handler(url: str, token: str) -> Iterator[str]:
    settings = {**os.environ, "RTS_URL": url, "RTS_TOKEN": token, "STRIPE_WEBHOOK_SECRET": SECRET, "PORT": "0"}
    command = [sys.executable, "examples/stripe-issuing/handler.py"]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, env=settings, stdout=subprocess.PIPE, stderr=quiet, text=True) as process:
        try:
            assert process.stdout
            yield process.stdout.readline().strip()
        finally:
            process.kill()


def deliver(url: str, event: Json, secret: str = SECRET) -> urllib3.BaseHTTPResponse:
    payload = json.dumps(event)
    signature = stripe.WebhookSignature.generate_signature_header(payload, secret)
    return urllib3.request("POST", url, body=payload, headers={"Stripe-Signature": signature}, retries=False, timeout=9)


class Purchase:
    """One authorisation as Stripe sees it. Requests are sent at once, and other events are kept for later."""

    def __init__(self, url: str, name: str) -> None:
        self.url, self.name, self.events = url, name, list[Json]()
        self.common = {"currency": "usd", "merchant_data": {"category_code": "7011"}}
        self.auth: Json = {"object": "issuing.authorization", "id": f"iauth_{name}", "status": "pending", "amount": 0}
        self.auth |= {"card": {"object": "issuing.card", "id": name}, "request_history": [], "transactions": []}

    def event(self, kind: str, of: Json, **more: Json) -> Json:
        data = {"object": {**of, **self.common}, **more}
        return {"object": "event", "id": f"evt_{self.name}_{len(self.events)}", "type": f"issuing_{kind}", "data": data}

    def update(self, **fields: object) -> None:
        before = {name: self.auth[name] for name in fields}
        kind = "updated" if self.auth["request_history"] else "created"
        self.auth = {**self.auth, **fields}
        self.events.append(self.event(f"authorization.{kind}", self.auth, previous_attributes=before))

    def request(self, amount: int, controllable: bool = False) -> Json:
        pending = {"amount": amount, "is_amount_controllable": controllable}
        return self.event("authorization.request", {**self.auth, "pending_request": pending})

    def decided(self, asked: int, approved: int, reason: str) -> None:
        past = {"amount": asked, "approved": approved > 0, "reason": reason, "created": int(time.time())}
        self.update(amount=self.auth["amount"] + approved, request_history=[*self.auth["request_history"], past])

    def ask(self, amount: int, controllable: bool = False) -> int:
        """Gives what was approved."""
        response = deliver(self.url, self.request(amount, controllable))
        answer = response.json()
        assert (
            response.headers["Stripe-Version"]
            and deliver(self.url, self.request(amount, controllable)).json() == answer
        )
        approved = int(answer.get("amount", amount)) if answer["approved"] else 0
        self.decided(amount, approved, "webhook_approved" if approved else "webhook_declined")
        return approved

    def time_out(self, amount: int, is_approved: bool, has_reached_us: bool) -> None:
        if has_reached_us:
            deliver(self.url, self.request(amount))
        self.decided(amount, amount if is_approved else 0, "webhook_timeout")

    def capture(self, amount: int, kind: str = "capture") -> None:
        payment = self.auth["id"] if self.auth["request_history"] else None
        moved: Json = {"object": "issuing.transaction", "id": f"ipi_{self.name}_{len(self.events)}", "card": self.name}
        moved |= {"type": kind, "amount": -amount, "authorization": payment, "created": int(time.time()), **self.common}
        self.events.append(self.event("transaction.created", moved))
        if payment:
            self.update(transactions=[*self.auth["transactions"], moved])


def hotel(purchase: Purchase) -> str:
    assert [purchase.ask(amount) for amount in (45_000, 15_000, 50_000)] == [45_000, 15_000, 0]
    purchase.update(amount=55_000)
    purchase.capture(52_050)
    purchase.update(status="closed")
    return "520.5"


def fuel_pump(purchase: Purchase) -> str:
    assert purchase.ask(125_000, controllable=True) == 100_000
    purchase.capture(6_134)
    purchase.update(status="closed")
    return "61.34"


def split_shipment(purchase: Purchase) -> str:
    assert purchase.ask(90_000) == 90_000
    purchase.capture(10_000)
    purchase.capture(50_000)
    purchase.update(amount=80_000)
    purchase.capture(-10_000, "refund")
    return "800"


def approved_time_outs(purchase: Purchase) -> str:
    purchase.time_out(120_000, is_approved=True, has_reached_us=True)
    purchase.time_out(1_000, is_approved=True, has_reached_us=False)
    return "1210"


def declined_time_outs(purchase: Purchase) -> str:
    purchase.time_out(10_000, is_approved=True, has_reached_us=False)
    assert purchase.ask(2_000) == 2_000
    purchase.time_out(300, is_approved=False, has_reached_us=True)
    purchase.time_out(40, is_approved=False, has_reached_us=False)
    return "120"


def declined_at_once(purchase: Purchase) -> str:
    purchase.time_out(10_000, is_approved=False, has_reached_us=True)
    return "0"


def force_capture(purchase: Purchase) -> str:
    purchase.capture(150_000)
    return "1500"


STORIES: list[Callable[[Purchase], str]] = [
    hotel,
    fuel_pump,
    split_shipment,
    approved_time_outs,
    declined_time_outs,
    declined_at_once,
    force_capture,
]


def drive(url: str, token: str) -> None:
    client = ApiClient(Configuration(host=url, access_token=token))
    controls = ControlsApi(client)
    controls.put_control("spend", Control(per="card", window="30d", currency="USD", max_sum=1000, max_count=9))
    with handler(url, token) as webhook:
        for seed, story in enumerate(STORIES * 4):
            purchase = Purchase(webhook, f"{story.__name__}_{seed}")
            right, events = story(purchase), purchase.events * 2
            random.Random(seed).shuffle(events)
            assert all(deliver(webhook, event).status == 200 for event in events)
            usage = controls.get_key(f"card:{purchase.name}").controls[0]
            assert (usage.sum, usage.count) == (right, int(right != "0")), (purchase.name, usage)

        assert deliver(webhook, Purchase(webhook, "forged").request(1), "whsec_other").status == 400
        assert TransactionsApi(client).list_transactions(id="iauth_forged").transactions == []

    with (
        socket.create_server(("127.0.0.1", 0)) as silent,
        handler(f"http://127.0.0.1:{silent.getsockname()[1]}", token) as webhook,
    ):
        assert deliver(webhook, Purchase(webhook, "late").request(1)).json() == {"approved": False}


if __name__ == "__main__":
    drive(*sys.argv[1:])
