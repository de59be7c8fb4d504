"""Parts of a file on a web server, which may or may not honour a Range request."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

from eegcp_ui.errors import EegcpError

_TIMEOUT_S = 60
_BLOCK_BYTES = 2**20
_BROKE = "the download broke off"


class Unavailable(Exception):
    """One file cannot be had. The message completes "not fetched, as …"."""


class RemoteFile:
    """Read in ascending order. Where Range is ignored, one answer serves all the reads."""

    def __init__(self, url: str, received: Callable[[int], None] = lambda _: None) -> None:
        self._url, self._received = url, received
        self._answer: HTTPResponse | None = None
        self._at = 0
        self.ranged = True

    def read(self, start: int, stop: int) -> bytes:
        """Up to `stop`, or to the file's end."""
        blocks = []
        with _transferring():
            if self.ranged or self._answer is None:
                self._answer = self._ask(start, stop)
            while self._at < stop:
                wanted = self._at >= start
                size = min((stop if wanted else start) - self._at, _BLOCK_BYTES)
                if not (block := self._answer.read(size)):
                    if self._answer.length:
                        raise Unavailable(_BROKE)
                    break
                self._at += len(block)
                self._received(len(block))
                if wanted:
                    blocks.append(block)
        return b"".join(blocks)

    def close(self) -> None:
        if self._answer:
            self._answer.close()

    def _ask(self, start: int, stop: int) -> HTTPResponse:
        self.close()
        headers = {"Range": f"bytes={start}-{stop - 1}", "User-Agent": "eegcp"}
        answer: HTTPResponse = urlopen(Request(self._url, headers=headers), timeout=_TIMEOUT_S)
        self.ranged = answer.status == HTTPStatus.PARTIAL_CONTENT
        self._at = start if self.ranged else 0
        if self.ranged and not answer.getheader("Content-Range", "").startswith(f"bytes {start}-"):
            answer.close()
            raise Unavailable("the server sent another part of the file")
        return answer


def check_address(address: str) -> None:
    try:
        parts = urlsplit(address)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not address.isascii() or " " in address:
        raise EegcpError(f'"{address}" is no web address, such as https://host/folder.')


@contextmanager
def _transferring() -> Iterator[None]:
    try:
        yield
    except HTTPError as error:
        error.close()
        raise Unavailable(f"the server answered with error {error.code}") from None
    except URLError as error:  # every other file would fail too, each after its own wait
        raise EegcpError(
            f"The server cannot be reached ({error.reason}): run the command again later, "
            "and it goes on from here."
        ) from None
    except (OSError, HTTPException):
        raise Unavailable(_BROKE) from None
