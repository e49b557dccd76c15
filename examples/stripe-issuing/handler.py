"""Answers and follows Stripe Issuing's webhooks with realtime-statistic, and stores nothing itself."""

import json
import logging
import os
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, cast

import realtime_statistic as rts
import stripe
from stripe.issuing import Authorization, Transaction

DECIMALS = {"usd": 2, "eur": 2, "gbp": 2}
HOLD = "30d"
PATIENCE = 1.5  # Seconds. Stripe waits for two.

settings = rts.Configuration(os.environ["RTS_URL"], access_token=os.environ["RTS_TOKEN"], retries=0)
client, workers = rts.ApiClient(settings), ThreadPoolExecutor(64)
decisions, corrections = rts.DecisionsApi(client), rts.CorrectionsApi(client)


def major(minor: int, currency: str) -> Decimal:
    return Decimal(minor).scaleb(-DECIMALS[currency])


def decide(of: Authorization | Transaction, minor: int, step: int = 0, **terms: object) -> rts.Decision:
    """Every request of an authorisation but its first is an increment."""
    card = of.card if isinstance(of.card, str) else of.card.id
    body = {"amount": major(minor, of.currency), "currency": of.currency, **terms}
    body |= {"id": f"{of.id}:{step}", "increments": of.id} if step else {"id": of.id}
    body["keys"] = [f"card:{card}", f"mcc:{of.merchant_data.category_code}"]
    return decisions.decide(rts.DecisionRequest.model_validate(body), _request_timeout=5.0)


def reverse(payment: str, event_id: str, **terms: object) -> None:
    reversal = rts.VoidRequest.model_validate({"id": payment, "eventId": event_id, **terms})
    corrections.void_transaction(reversal, _request_timeout=5.0)


def clear(transaction: Transaction) -> None:
    """A capture is negative. A refund gives no allowance back."""
    payment, minor = transaction.authorization, -transaction.amount
    if transaction.type == "capture" and isinstance(payment, str):
        amount = major(minor, transaction.currency)
        clearing = rts.CaptureRequest(id=payment, event_id=transaction.id, amount=amount, final=False)
        corrections.capture_transaction(clearing, _request_timeout=5.0)
    elif transaction.type == "capture":
        decide(transaction, minor, force=True, timestamp=transaction.created * 1000)


def follow(auth: Authorization) -> None:
    """Makes up for each request that Stripe has decided without our answer."""
    for step, past in enumerate(auth.request_history):
        if past.approved and past.reason != "webhook_approved":
            decide(auth, past.amount, step, force=True, timestamp=past.created * 1000, holdFor=HOLD)
        elif not past.approved and past.reason.startswith("webhook_"):
            reverse(auth.id, f"declined:{step}", increment=f"{auth.id}:{step}" if step else None)


def answer(auth: Authorization) -> dict[str, Any]:
    follow(auth)
    asked = cast(Authorization.PendingRequest, auth.pending_request)
    step, in_part = len(auth.request_history), asked.is_amount_controllable
    decision = decide(auth, asked.amount, step, allowPartial=in_part, holdFor=HOLD)
    part = decision.approved_amount and {"amount": int(Decimal(decision.approved_amount) / major(1, auth.currency))}
    return {"approved": decision.allowed, **(part or {})}


def handle(event: stripe.Event) -> dict[str, Any]:
    auth, before = cast(Authorization, event.data.object), event.data.to_dict().get("previous_attributes") or {}
    if event.type == "issuing_authorization.request":
        try:
            return workers.submit(answer, auth).result(PATIENCE)
        except Exception:
            logging.getLogger(__name__).exception("declining %s, for which there is no decision", auth.id)
            return {"approved": False}
    if event.type == "issuing_transaction.created":
        clear(cast(Transaction, event.data.object))
    elif event.type in ("issuing_authorization.created", "issuing_authorization.updated"):
        follow(auth)
        for transaction in auth.transactions:
            clear(transaction)
        if auth.status != "pending" and any(past.approved for past in auth.request_history):
            reverse(auth.id, "ended")
        elif before.get("amount", 0) > auth.amount and "transactions" not in before:
            reverse(auth.id, event.id, amount=major(before["amount"] - auth.amount, auth.currency))
    return {}


class Webhook(BaseHTTPRequestHandler):
    """An exception breaks the connection, so Stripe sends the event again."""

    def do_POST(self) -> None:
        payload = self.rfile.read(min(abs(int(self.headers["Content-Length"])), 1 << 20))
        try:
            signature, secret = self.headers["Stripe-Signature"], os.environ["STRIPE_WEBHOOK_SECRET"]
            event = stripe.Webhook.construct_event(payload, signature, secret)
        except (ValueError, stripe.SignatureVerificationError):
            return self.send_error(400)
        body = json.dumps(handle(event)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Stripe-Version", stripe.api_version)
        self.end_headers()
        self.wfile.write(body)


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", int(os.environ.get("PORT", "4242"))), Webhook)
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
