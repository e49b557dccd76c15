"""Appends the feed's events to a file, a line of JSON each. Stop it at any time: the file is its only state."""

import argparse
import fcntl
import json
import os
import sys
import time
from collections.abc import Callable
from http.client import HTTPException
from typing import Any, BinaryIO
from urllib.error import HTTPError
from urllib.request import Request, urlopen

Page = dict[str, Any]
LINE_START = b'{"cursor":"'


def place(cursor: str) -> list[int]:
    return [int(part) for part in cursor.split("-")[1:3]]


def cut(file: BinaryIO, after: str | None = None) -> list[str]:
    """Drops a line that a kill has left unfinished, and the events after a cursor.

    Returns the last cursor that is left of each start of the service, newest first.
    """
    file.seek(0)
    last: dict[str, str] = {}
    length = 0
    for line in file:
        if not LINE_START.startswith(line[: len(LINE_START)]):
            sys.exit("the file holds something other than events")
        cursor = json.loads(line)["cursor"] if line.endswith(b"\n") else None
        if cursor is None or (after and place(cursor) > place(after)):
            break
        last[cursor.split("-")[0]] = cursor
        length += len(line)
    file.truncate(length)
    return list(reversed(last.values()))


def fetch(url: str, cursor: str | None, once: bool) -> Page:
    query = "limit=1000" + ("" if once else "&wait=30s") + (f"&after={cursor}" if cursor else "")
    token = os.environ.get("RTS_READ_TOKEN")
    request = Request(f"{url}/events?{query}", headers={"Authorization": f"Bearer {token}"} if token else {})
    while True:
        try:
            with urlopen(request, timeout=60) as answer:
                return dict(json.load(answer))
        except (OSError, HTTPException) as error:
            if isinstance(error, HTTPError) and error.code < 500:
                sys.exit(error.read().decode())
            if once:
                sys.exit(str(error))
            print(f"trying again: {error}", file=sys.stderr)
            time.sleep(1)


def is_unknown(page: Page) -> bool:
    return "missed" in page and "rewound" in page and place(page["rewound"]) == [0, 0]


def go_back(file: BinaryIO, read: Callable[[str], Page]) -> Page:
    """Goes on from the last cursor that a restored storage knows."""
    for cursor in cut(file):
        if not is_unknown(page := read(cursor)):
            return {"rewound": cursor} | page
    sys.exit("the file is of another storage: start a new one")


def follow(file: BinaryIO, url: str, once: bool) -> None:
    cursor = next(iter(cut(file)), None)
    while True:
        page = fetch(url, cursor, once)
        if is_unknown(page):
            page = go_back(file, lambda earlier: fetch(url, earlier, once))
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
        # A second copy waits here until the first has ended.
        fcntl.flock(events, fcntl.LOCK_EX)
        follow(events, arguments.url, arguments.once)
