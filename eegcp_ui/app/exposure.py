"""Who may reach the dashboard: this computer, a classroom, or those who sign in."""

import ipaddress
from importlib.util import find_spec
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from eegcp_ui.app.access import GRANT
from eegcp_ui.errors import EegcpError

_LOOPBACK_HOSTS = ["localhost", "127.0.0.1"]
_SIGN_IN_SETTINGS = ("redirect_uri", "cookie_secret", "client_id", "client_secret")


def is_loopback(address: str | None) -> bool:
    try:
        return address == "localhost" or ipaddress.ip_address(address or "0.0.0.0").is_loopback
    except ValueError:
        return False


def allowed_hosts() -> list[str]:
    return list(st.get_option("server.allowedHosts") or _LOOPBACK_HOSTS)


def needs_sign_in() -> bool:
    """A host name of its own means a proxy in front, which carries others to loopback too."""
    names = [st.get_option("server.address"), *allowed_hosts()]
    return not GRANT.classroom and not all(map(is_loopback, names))


def check_exposure() -> None:
    """Refuse to serve real recordings to a network where nobody has to sign in."""
    if not needs_sign_in():
        return
    auth = st.secrets.get("auth", {}) if st.secrets.load_if_toml_exists() else {}
    if not all(auth.get(name) for name in (*_SIGN_IN_SETTINGS, "server_metadata_url")):
        raise EegcpError(
            "Serving recordings beyond this computer needs Streamlit's sign-in: fill in [auth] in "
            ".streamlit/secrets.toml, or add --classroom to serve only the simulated demo."
        )
    if not find_spec("authlib"):
        raise EegcpError('Sign-in needs one more package: pip install "streamlit[auth]".')


def signed_in() -> str | None:
    """Who this tab's reader is, where they have to sign in and have."""
    if needs_sign_in() and st.user.get("is_logged_in"):
        return str(st.user.get("email") or st.user.get("sub"))
    return None


class OwnPagesOnly:
    """Refuses a foreign Host or Origin. Streamlit checks them for its WebSocket alone."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = TrustedHostMiddleware(app, allowed_hosts=allowed_hosts(), www_redirect=False)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(raw=scope.get("headers", []))
        if "origin" not in headers or urlsplit(headers["origin"]).netloc == headers.get("host"):
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            await PlainTextResponse("Foreign origin", status_code=403)(scope, receive, send)
