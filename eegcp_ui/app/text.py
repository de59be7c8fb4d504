"""Keeps text from files and users as text, where Streamlit would read Markdown."""

import re

import streamlit as st


def plain(text: object) -> str:
    """`text`, safe in any Streamlit label or message."""
    # The word joiner stops what Streamlit finds after unescaping: links, emoji and arrows.
    return re.sub(r"[!-/:-@\[-`{-~]", _escaped, encodable(text))


def encodable(text: object) -> str:
    """A file's name need not be UTF-8, but whatever is sent to the browser must."""
    return str(text).encode(errors="backslashreplace").decode()


def _escaped(match: re.Match[str]) -> str:
    return "\\" + match[0] + ("\N{WORD JOINER}" if match[0] in ":@<>" else "")


def show_error(error: Exception | str) -> None:
    st.error(plain(error))
