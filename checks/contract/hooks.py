"""What schemathesis needs to know of the two services."""

import re
from typing import Any

import schemathesis
from schemathesis import Case, CheckContext, Response, SerializationContext

# The rules that the contract states in words, because JSON Schema cannot.
BEYOND_SCHEMA = re.compile(
    "is too large: send an amount"
    "|names a day, time or offset that does not exist"
    "|is not among the transaction's keys"
    "|has the other sign than the transaction"
    "|is required, so that a retry counts once"
    "|is longer than the server's correction period"
    "|needs (force|an eventId): "
    "|cannot go with (force|amount): "
    "|is required with an eventId"
    "|of the payment that is raised"
    "|is the id of a refund or of an increment"
    "|keys are no longer all known"
    "|/name: is required"
    "|is not the name in the path"
    "|is used twice"
    "|is not a known time zone"
    "|has no limit"
    "|is negative: give zero or more"
    "|/window: is missing"
    "|is too long: give at most 366d"
    "|is the same kind as per"
    "|has no effect"
    "|which is in (when|unless|allowOnly) too"
    "|which (is empty|looks like a range|is neither a key nor a range)"
    "|is no day of a week"
    "|is no share of a limit"
    "|/required: needs per"
    "|has a kind twice"
    "|/key: is given twice"
    "|needs a control that has per"
    "|cannot be temporary"
    "|cannot change while overrides have amounts"
    "|which starts or ends with a space"
    "|whose quotes are part of the text"
    "|which looks like several keys"
    "|cannot have an override"
    "|is not of the kind that"
    "|is not a ceiling of"
    "|is not the kind that the control counts"
    "|has passed already"
    "|without a value: add the value"
    "|would miss: spell it as they do"
    "|is after the year 9999"
    "|is the server's to set"
    "|/priority: is required"
    "|is no regular expression in JavaScript"
    "|CloudFront"
    "|/url: "
    "|is taken by an earlier draft"
    "|/headers/.*: is given twice"
    "|/order/[0-9]+: is (not a key of this type|given twice)"
    "|is no table in"
    "|is not allowed: send one of"
    "|runs with --no-auth"
)


@schemathesis.serializer(
    "application/x-ndjson",
    "application/ndjson",
    "application/jsonl",
    "application/x-jsonl",
    "application/jsonlines",
    "application/x-jsonlines",
    "application/json-lines",
)
def lines(_: SerializationContext, value: object) -> bytes:
    return str(value).encode(errors="surrogatepass")


@schemathesis.check
def error_code_is_listed(_: CheckContext, response: Response, case: Case[Any]) -> None:
    """A failure has one of the codes that the contract lists for its operation and status."""
    if response.status_code < 400 or not response.content:
        return
    document = case.operation.schema.raw_schema
    responses = document["paths"][case.operation.path][case.operation.method.lower()]["responses"]
    declared = responses.get(str(response.status_code), responses["default"])
    # In its stateful phase, schemathesis has replaced some references with their targets.
    if "$ref" in declared:
        declared = document["components"]["responses"][declared["$ref"].rpartition("/")[2]]
    code = response.json()["error"]["code"]
    assert code in declared["x-error-codes"], f"the contract does not list {code} for this status"


@schemathesis.check
def valid_body_is_refused_only_beyond_schema(_: CheckContext, response: Response, case: Case[Any]) -> None:
    """Stands in for positive_data_acceptance where that is switched off."""
    is_valid = case.meta is not None and case.meta.generation.mode.is_positive
    if is_valid and response.status_code == 400 and case.media_type == "application/json":
        assert BEYOND_SCHEMA.search(response.text), "a body that the schema allows got 400"
