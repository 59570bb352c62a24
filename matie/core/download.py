"""Fetches the pinned files of public datasets."""

import hashlib
import logging
import urllib.request

from matie.config import ConfigError

logger = logging.getLogger(__name__)

MAX_BYTES = 1 << 30


def fetch(url: str, blob_id: str) -> bytes:
    """The content at `url`, which must have the git blob ID `blob_id`."""
    logger.info("Downloading %s", url)
    try:
        with urllib.request.urlopen(url, timeout=60) as response:
            content: bytes = response.read(MAX_BYTES)
    except OSError as error:
        raise ConfigError(
            f"Cannot download {url} ({error}). Set MATIE_DATA to a folder that has the dataset."
        ) from None
    found = hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()
    if found != blob_id:
        raise ConfigError(f"{url} is not the pinned file: its blob ID is {found}, not {blob_id}.")
    return content
