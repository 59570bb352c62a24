"""`review`."""

import argparse
import signal
import sys
import threading
import time
import webbrowser
from pathlib import Path

from matie.config import ConfigError
from matie.export.files import refresh
from matie.export.folder import OutputFolder
from matie.export.server import ReviewServer
from matie.store.audit import audit
from matie.store.database import Store

#: The exports follow a correction after this many seconds, or ten times as long as they take.
EXPORT_DELAY = 1.0


def run(args: argparse.Namespace) -> int:
    with Store.open(args.folder):  # Refuses a folder without a database before locking it.
        pass
    with (
        OutputFolder(args.folder).claimed() as folder,
        Store.open(args.folder, write=True) as store,
        ReviewServer(args.folder, args.port) as server,
    ):
        url = server.url + "#audit" * args.audit
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            print(url, flush=True)
            print("Each decision is saved at once. Press Ctrl+C to stop.", file=sys.stderr)
            if not args.no_browser:
                threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
            _keep_exports_current(server, folder, args.folder)
        except KeyboardInterrupt:
            server.shutdown()
        with server.writing:
            refresh(store, folder)
            for kind, precision in audit(store.connection).items():
                print(f"Audit precision, {kind}: {precision}", file=sys.stderr)
    return 0


def _keep_exports_current(server: ReviewServer, folder: OutputFolder, path: Path) -> None:
    delay = EXPORT_DELAY
    while True:
        if not server.changed.wait(0.5):  # On Windows, Ctrl+C does not end a wait.
            continue
        time.sleep(delay)
        server.changed.clear()
        start = time.monotonic()
        try:
            with Store.open(path) as store:
                refresh(store, folder)
        except (ConfigError, OSError) as error:
            print(f"The corrections are saved, but not yet exported. {error}", file=sys.stderr)
        delay = max(EXPORT_DELAY, 10 * (time.monotonic() - start))
