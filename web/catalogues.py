"""The catalogues as a module of the page's script."""

import json

from ..i18n import catalogue, languages


def script() -> bytes:
    # The entry for no words at all is the catalogue's header.
    every = {
        code: {sentence: said for sentence, said in catalogue(code).items() if sentence}
        for code in languages()
    }
    return f"export default {json.dumps(every, ensure_ascii=False)};\n".encode()
