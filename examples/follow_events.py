"""Appends the feed's events to a file, a line of JSON each. Stop it at any time: the file is its only state."""

import argparse
import json
import os
import sys
import time
from http.client import HTTPException
from typing import Any, BinaryIO
from urllib.error import HTTPError
from urllib.request import Request, urlopen


def place(cursor: str) -> list[int]:
    return [int(part) for part in cursor.split("-")[1:3]]


def cut(file: BinaryIO, after: str | None = None) -> str | None:
    """Drops a line that a kill has left unfinished, and the events after a cursor. Returns the last cursor left."""
    file.seek(0)
    last, length = None, 0
    for line in file:
        cursor = json.loads(line)["cursor"] if line.endswith(b"\n") else None
        if cursor is None or (after and place(cursor) > place(after)):
            break
        last, length = cursor, length + len(line)
    file.truncate(length)
    return last


def fetch(url: str, retries: bool) -> Any:
    token = os.environ.get("RTS_READ_TOKEN")
    request = Request(url, headers={"Authorization": f"Bearer {token}"} if token else {})
    while True:
        try:
            with urlopen(request, timeout=60) as answer:
                return json.load(answer)
        except (OSError, HTTPException) as error:
            if isinstance(error, HTTPError) and error.code < 500:
                sys.exit(error.read().decode())
            if not retries:
                sys.exit(str(error))
            print(f"trying again: {error}", file=sys.stderr)
            time.sleep(1)


def follow(file: BinaryIO, url: str, once: bool) -> None:
    cursor = cut(file)
    while True:
        query = "limit=1000" + ("" if once else "&wait=30s") + (f"&after={cursor}" if cursor else "")
        page = fetch(f"{url}/events?{query}", retries=not once)
        if "missed" in page and "rewound" in page:
            sys.exit("the file is of another storage: start a new one")
        if "missed" in page:
            print(f"some events after {cursor} are no longer kept", file=sys.stderr)
        if "rewound" in page:
            print(f"the storage has gone back: dropping the events after {page['rewound']}", file=sys.stderr)
            cut(file, page["rewound"])
        file.writelines(json.dumps(event, separators=(",", ":")).encode() + b"\n" for event in page["events"])
        file.flush()
        cursor = page["next"]
        if once and not page["more"]:
            return


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, epilog="The token comes from RTS_READ_TOKEN.")
    parser.add_argument("file")
    parser.add_argument("--url", default="http://127.0.0.1:8080")
    parser.add_argument("--once", action="store_true", help="stop at the end of the feed, and wait for no more")
    arguments = parser.parse_args()
    with open(arguments.file, "a+b") as events:
        follow(events, arguments.url, arguments.once)
