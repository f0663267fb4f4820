"""`openzim-fast get`"""

from argparse import Namespace

from openzim_fast.settings import Settings

KIWIX = "https://opds.library.kiwix.org/catalog/v2"


def get(given: Namespace, settings: Settings) -> int:
    # Importing the HTTP client would take longer than a whole `ask` does.
    from openzim_fast.downloads import command, web

    with web.client() as http:
        return command.Get(given, settings, http).run()
