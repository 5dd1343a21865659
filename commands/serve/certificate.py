"""The self-signed certificate that gives a phone HTTPS, without which it allows no camera.

It follows Apple's rules for TLS servers (support.apple.com/103769), which are the strictest: a
SHA-2 signature, the address as an alternative name, the purpose `serverAuth`, and at most 825 days.
It can sign no other certificate, and nobody is asked to install it.
"""

import tempfile
from datetime import UTC, datetime, timedelta
from ipaddress import IPv4Address
from pathlib import Path

import typer
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from ...errors import UnavailableError
from ...i18n import cause_of

_FILE_NAME = "certificate-v1.pem"
_LIFETIME = timedelta(days=365)
# A phone's clock may be this far from the computer's, in either direction.
_CLOCK_SLACK = timedelta(days=1)


def certificate_for(address: IPv4Address) -> Path:
    """A file with a key and its certificate.

    It is kept from run to run, because a phone warns again about each new certificate.
    """
    path = Path(typer.get_app_dir("tokivision", roaming=False), _FILE_NAME)
    now = datetime.now(UTC)
    if not _still_serves(path, address, now):
        try:
            _write_privately(path, _new_key_and_certificate(address, now))
        except OSError as error:
            raise UnavailableError(
                "Could not write {path}: {cause}.", path=path, cause=cause_of(error)
            ) from error
    return path


def _still_serves(path: Path, address: IPv4Address, now: datetime) -> bool:
    try:
        stored = path.read_bytes()
        key = serialization.load_pem_private_key(stored, password=None)
        certificate = x509.load_pem_x509_certificate(stored)
        names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except (OSError, TypeError, ValueError, x509.ExtensionNotFound):
        return False
    return (
        key.public_key() == certificate.public_key()
        and x509.IPAddress(address) in names
        and certificate.not_valid_before_utc <= now < certificate.not_valid_after_utc - _CLOCK_SLACK
    )


def _new_key_and_certificate(address: IPv4Address, now: datetime) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, f"tokivision on {address}")])
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - _CLOCK_SLACK)
        .not_valid_after(now + _LIFETIME)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(address)]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return private + certificate.public_bytes(pem)


def _write_privately(path: Path, data: bytes) -> None:
    """Only the user can read a temporary file, and it stays so when it is renamed."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
        file.write(data)
    Path(file.name).replace(path)
