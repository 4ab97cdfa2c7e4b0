"""Checks a server's certificate. There is no way to turn that off."""

import re
from pathlib import Path
from typing import Any

import service_identity  # noqa: F401  Without it, Twisted would only half check the host's name.
from twisted.internet import ssl

_CERTIFICATE = re.compile(rb"-----BEGIN CERTIFICATE-----.+?-----END CERTIFICATE-----", re.DOTALL)


def checking(host: str, ca_file: Path | None) -> Any:
    if ca_file is None:
        return ssl.optionsForClientTLS(host)
    found = _CERTIFICATE.findall(ca_file.read_bytes())
    if not found:
        raise ValueError(f"{ca_file} holds no PEM certificate. Check --ca-file.")
    roots = ssl.trustRootFromCertificates([ssl.Certificate.loadPEM(pem) for pem in found])
    return ssl.optionsForClientTLS(host, trustRoot=roots)
